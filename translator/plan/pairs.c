/* Judges each pair of accesses of which one writes: it needs nothing, a test at the call, or C's order. */
#include "analysis/dependence.h"
#include "analysis/updates.h"
#include "ir/device.h"
#include "plan/planner.h"

typedef enum { NEED_NOTHING, NEED_RESTRICT, NEED_APART, NEED_APART_OR_IN_PLACE, NEED_ORDER } Need;

bool are_distinct_objects(const Access *a, const Access *b) {
    const Var *first = host_object_of(a->base), *second = host_object_of(b->base);
    if ((first && first->value) || (second && second->value))
        return true;
    return first && second && first != second && !equal(first->name, second->name);
}

/* The host stores a cell after the loop. That does no harm to the cell's own load, nor to the user's initialiser, but
 * any other read of it was taken out of the loop, and would miss what the loop stores. */
static bool are_one_cell(const Candidate *c, const Access *write, const Access *other) {
    if (!write->is_on_host || !other->is_on_host || other->is_write)
        return write->is_on_host && write == other;
    const Expr *target = other->stmt->target;
    bool is_own_load = target && other->expr == other->stmt->value && same_expr(target, write->stmt->value);
    bool is_initialiser = !target || (!is_store(other->stmt) && !CONTAINS(c->cells, target->var));
    return (is_own_load || is_initialiser) && write->base == other->base && write->offset == other->offset &&
           write->size == other->size;
}

/* Whether they must not meet at all, not even within one iteration. */
static bool must_never_meet(const Access *write, const Access *other, LoopList parallel) {
    bool is_kept_apart = other->is_write ? write->is_exclusive || other->is_exclusive
                                         : write->is_exclusive && is_aggregate(write->expr->type);
    return write->is_on_host || other->is_on_host || (write != other && is_kept_apart) ||
           (other->is_relied_on && follows_a_store(other, parallel));
}

/* An assertion speaks of one run of its loop. Threads that each go through a loop around it, without waiting for each
 * other, need a proof. */
static bool is_promised(const Candidate *c, const Loop *loop) {
    for (const Loop *outer = loop->parent; outer && outer->parent; outer = outer->parent)
        if (!CONTAINS(c->parallel, outer))
            return false;
    return loop->stmt->is_asserted;
}

static bool must_keep_order(const Candidate *c, const Stmt *update) {
    return update && c->planner->plan->options.ordered_sums && update->target->type->kind == TYPE_FLOAT;
}

/* The user's word does not cover a store that every iteration is sure to make to the same place, nor memory that
 * OpenMP would have given each thread. */
static bool is_promised_apart(const Candidate *c, const Access *write, const Loop *loop) {
    if (must_keep_order(c, as_update(write->stmt)))
        return false;
    if (!is_promised(c, loop) || !write->base || write->expr->is_atomic)
        return is_promised(c, loop);
    if (write->base->name && is_listed(loop->stmt->per_thread, write->base->name))
        return false;
    AtomList atoms = atoms_of(plus(atom_poly(write->base), write->offset), true);
    FOR_EACH (atom, atoms)
        if (atom->loop && (atom->kind == ATOM_UNKNOWN || atom == sole_atom(loop->counter)))
            return true;
    return false;
}

/* Nor does it cover a read ahead of the loop, which each thread repeats, or an inner loop's updates that may collide:
 * only the outermost loop's are made atomic. */
static bool is_pair_promised(const Candidate *c, const Access *write, const Access *other, const Loop *loop) {
    if (loop != c->parallel.items[0]) {
        bool is_update = other->is_write && write->family == other->family && !write->bins && as_update(write->stmt);
        if (is_update || (!other->is_on_host && !is_within(other->context->loop, loop)))
            return false;
    }
    return write->is_on_host ? is_promised(c, loop) : is_promised_apart(c, write, loop);
}

/* The position of the first parallel loop for which there is no proof, or the number of them. */
static int proven_loops(const Candidate *c, const Access *a, const Access *b) {
    FOR_EACH (loop, c->parallel)
        if (!is_pair_promised(c, a, b, loop) &&
            (!are_comparable(a, b) || may_meet_across(a, b, loop, (LoopList){c->parallel.items, loop_at, 0})))
            return loop_at;
    return c->parallel.count;
}

static bool is_wholly_asserted(const Candidate *c, const Access *write, const Access *other) {
    FOR_EACH (loop, c->parallel)
        if (!is_pair_promised(c, write, other, loop))
            return false;
    return true;
}

/* As in `seen[x[i]] = 1`: whichever comes last, the result is the same. */
static bool store_one_constant(const Access *a, const Access *b) {
    return b->is_write && !a->expr->is_atomic && !b->expr->is_atomic && a->stmt->value->kind == EXPR_CONSTANT &&
           same_expr(a->stmt->value, b->stmt->value) && a->expr->align == a->size && b->expr->align == a->size;
}

static bool is_order_free(const Candidate *c, const Access *access) {
    const Stmt *stmt = access->stmt;
    return access->expr->is_atomic && !stmt->target && stmt->variant <= ATOMIC_XOR &&
           !(c->planner->plan->options.ordered_sums && access->expr->type->kind == TYPE_FLOAT);
}

/* Atomics of one kind, whose old values are not used, give the same in any order. */
static bool commute(const Candidate *c, const Access *a, const Access *b) {
    return is_order_free(c, a) && is_order_free(c, b) && a->stmt->variant == b->stmt->variant &&
           a->expr->type == b->expr->type;
}

static Need judge_within_family(const Candidate *c, const Box *write, const Box *other, bool never_meet) {
    const Access *a = write->access, *b = other->access;
    bool is_bounded = write->axes.count && other->axes.count;
    if (!never_meet && store_one_constant(a, b))
        return NEED_NOTHING;
    int proven = never_meet ? 0 : proven_loops(c, a, b);
    if (never_meet ? !may_meet(a, b) : proven == c->parallel.count) {
        if (needs_no_test(a, b))
            return NEED_NOTHING;
        return !is_bounded ? NEED_ORDER : never_meet ? NEED_APART : NEED_APART_OR_IN_PLACE;
    }
    return proven == 0 && is_bounded && are_likely_apart(a, b, c->planner->ordered) ? NEED_APART : NEED_ORDER;
}

static Need judge(const Candidate *c, const Box *write, const Box *other) {
    const Access *a = write->access, *b = other->access;
    bool never_meet = must_never_meet(a, b, c->parallel), is_bounded = write->axes.count && other->axes.count;
    bool is_asserted = c->parallel.items[0]->stmt->is_asserted;
    if (are_one_cell(c, a, b) || are_distinct_objects(a, b) || (a->bins && a->bins == b->bins) || commute(c, a, b))
        return NEED_NOTHING;
    if (is_wholly_asserted(c, a, b) && (!never_meet || !a->base || !b->base || (!is_bounded && a->family != b->family)))
        return NEED_NOTHING;
    if (a->base && a->family == b->family)
        return judge_within_family(c, write, other, never_meet);
    /* A cheap test is made all the same, and forgives a `restrict` that is not true. */
    bool needs_scan = !b->is_write && is_data_dependent(b) && !b->table;
    if ((!is_bounded || needs_scan) && are_promised_apart(c->planner, a, b))
        return NEED_RESTRICT;
    /* A test that may fail must not cost an asserted loop its parallelism. */
    if (!a->base || !b->base || (is_asserted && !is_bounded))
        return NEED_ORDER;
    bool is_plain = !never_meet && !a->bins && !b->bins && is_bounded && are_comparable(a, b);
    return is_plain && proven_loops(c, a, b) == c->parallel.count ? NEED_APART_OR_IN_PLACE : NEED_APART;
}

static bool is_half_of_update(const Candidate *c, const Access *access, const Stmt *model) {
    const Stmt *update = access->is_on_host || access->is_relied_on ? NULL : as_update(access->stmt);
    if (!update || update->op != model->op || update->target->type != model->target->type ||
        !same_expr(access->expr, update->target))
        return false;
    ExprList operand_parts = all_subexpressions(update->value);
    FOR_EACH (each, operand_parts)
        if (same_expr(each, update->target))
            return false;
    return !must_keep_order(c, update);
}

/* Makes atomic all that may meet this write, if all of that updates in one way. */
static bool group_updates(Candidate *c, Access *write) {
    const Stmt *model = write->bins || write->is_on_host ? NULL : as_update(write->stmt);
    AccessList group = {0};
    FOR_EACH (access, c->run->accesses) {
        bool is_related = write->base ? access->family == write->family && !access->is_on_host &&
                                            !are_different_members(access, write)
                                      : access->stmt == write->stmt && same_expr(access->expr, write->expr);
        is_related = is_related && (access->is_write || !write->base || may_meet(write, access));
        if (is_related && (!model || !is_half_of_update(c, access, model)))
            return false;
        if (is_related)
            PUSH(group, access);
    }
    PUSH(c->updates, write);
    FOR_EACH (access, group)
        access->bins = c->updates.count;
    return true;
}

static bool blame_pair(Candidate *c, const Box *write, const Box *other) {
    const Access *a = write->access, *b = other->access;
    Span first = a->expr->span, second = b->expr->span;
    if (!a->base || !b->base)
        obstruct(&c->obstacle, a->base ? second : first,
                 "'%s' is reached through pointers that may lead to '%s', which line %d writes; if they never do, put "
                 "KILN_PARALLEL before the loop",
                 a->base ? other->name : write->name, write->name, first.line);
    else if (a->expr->is_atomic)
        obstruct(
            &c->obstacle, first,
            "what the atomic on '%s' gives or leaves depends on the order of the iterations; if any order will do, "
            "put KILN_PARALLEL before the loop",
            write->name);
    else
        obstruct(&c->obstacle, first,
                 "'%s' is written at line %d, and another iteration may %s the same element at line %d; %s",
                 write->name, first.line, b->is_write ? "write" : "read", second.line,
                 is_data_dependent(a) || is_data_dependent(b) || b->is_write
                     ? "if none does, put KILN_PARALLEL before the loop"
                     : "write the results to a second array");
    c->obstacle.write = a;
    c->obstacle.other = b;
    if (a != b && (first.line != second.line || first.column != second.column)) {
        c->obstacle.note = "the other access is here";
        c->obstacle.note_span =
            c->obstacle.span.line == second.line && c->obstacle.span.column == second.column ? first : second;
    }
    return false;
}

/* An asserted loop's iterations may run in any order, which is less than at the same time. */
static bool updates_may_collide(const Candidate *c, const Access *write) {
    if (!write->base)
        return true;
    FOR_EACH (access, c->run->accesses)
        if (access->is_write && !access->is_on_host && access->family == write->family &&
            may_meet_across(write, access, c->parallel.items[0], (LoopList){0}))
            return true;
    return false;
}

static void find_updates(Candidate *c) {
    FOR_EACH (box, c->footprint.boxes) {
        Access *write = (Access *)box->access;
        if (write->is_write && !write->is_on_host && as_update(write->stmt) && updates_may_collide(c, write))
            group_updates(c, write);
    }
}

static bool judge_all(Candidate *c) {
    c->footprint.tests = c->footprint.promises = (TestList){0};
    FOR_EACH (write, c->footprint.boxes)
        FOR_EACH (other, c->footprint.boxes) {
            if (!write->access->is_write || (other->access->is_write && other_at < write_at) ||
                (other->access->is_leaf && !other->access->is_relied_on))
                continue;
            Need need = judge(c, write, other);
            if (need == NEED_ORDER)
                return blame_pair(c, write, other);
            if (need == NEED_RESTRICT)
                PUSH(c->footprint.promises, (Test){write_at, other_at, false});
            else if (need != NEED_NOTHING)
                PUSH(c->footprint.tests, (Test){write_at, other_at, need == NEED_APART_OR_IN_PLACE});
        }
    return true;
}

bool find_tests(Candidate *c, bool may_update) {
    FOR_EACH (box, c->footprint.boxes)
        ((Access *)box->access)->is_exclusive =
            box->access->is_write &&
            (CONTAINS(c->exclusive, box->access->expr) || CONTAINS(c->copied_back, host_object_of(box->access->base)));
    if (may_update)
        find_updates(c);
    if (judge_all(c))
        return true;
    FOR_EACH (access, c->run->accesses)
        access->bins = may_update ? 0 : access->bins;
    return false;
}

TestList tests_of_reliance(const Footprint *footprint) {
    TestList tests = {0};
    FOR_EACH (read, footprint->boxes)
        FOR_EACH (write, footprint->boxes)
            if (read->access->is_relied_on && write->access->is_write && follows_a_store(read->access, (LoopList){0}) &&
                !are_distinct_objects(read->access, write->access))
                PUSH(tests, (Test){write_at, read_at, false});
    return tests;
}
