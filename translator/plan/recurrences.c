/* Loops whose iterations only seem to need each other, or that fold with no variable for the running value. Each is
 * rewritten into a form that the rest of the planner knows. */
#include "analysis/updates.h"
#include "ir/liveness.h"
#include "passes/passes.h"
#include "plan/planner.h"

typedef struct {
    const Expr *load; /* becomes `running` */
    const Stmt *stmt; /* and this is followed by `running = update` */
    const Expr *update;
    const Var *running;
    bool is_past;
} Forward;

static const Expr *read_running(void *context, const Expr *expr, const Expr *original) {
    const Forward *f = context;
    return !f->is_past && same_expr(original, f->load) ? at(expr->span, variable(f->running)) : expr;
}

static void keep_running(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    Forward *f = context;
    f->is_past |= original == f->stmt;
    if (original != f->stmt) {
        PUSH(*out, stmt);
    } else if (f->update) {
        PUSH(*out, assign(variable(f->running), f->update));
        PUSH(*out, stmt);
    } else {
        PUSH(*out, assign(at(stmt->span, variable(f->running)), stmt->value));
        PUSH(*out, assign(stmt->target, variable(f->running)));
        f->update = stmt->target;
    }
}

static void replace_loop(Candidate *c, Block code) {
    c->subject.code = code;
    c->loop = code.items[0];
}

static void apply(Candidate *c, Forward *f) {
    f->running = new_var(f->load->name ? f->load->name : "running", f->load->type, f->load->span);
    PUSH(c->cells, f->running);
    PUSH(c->subject.prologue, declare(f->running));
    const Stmt *start = assign(variable(f->running), f->load);
    if (has_risky_call(f->load)) /* C makes the call only if there is a first pass */
        start = if_else(c->loop->value, block_of(start), block_of(assign(start->target, zero_of(f->load->type))));
    PUSH(c->subject.prologue, start);
    replace_loop(c, rewrite_block(&(Rewriter){f, read_running, keep_running}, c->subject.code));
}

/* Whether the expression has, where the loop starts, the value that it has in the first pass at `stmt`. */
static bool is_known_at_start(const Candidate *c, const Expr *expr, const Stmt *stmt) {
    int position = INDEX_OF(c->loop->body, stmt);
    VarList changed = changed_variables((Block){c->loop->body.items, position < 0 ? 0 : position, 0});
    FOR_EACH (var, changed)
        if (mentions(expr, var))
            return false;
    return position >= 0 && !c->loop->other.count;
}

/* x[i] += x[i - 1] */
static bool rewrite_previous_element(Candidate *c, const Access *write, const Access *read) {
    const Loop *loop = c->run->root->children.items[0];
    const Poly *step = NULL, *start = NULL;
    if (read->is_write || write->expr->is_atomic || read->expr->is_atomic || !write->base ||
        read->base != write->base || write->base->loop || read->expr->type != write->expr->type ||
        is_aggregate(read->expr->type) || read->position > write->position || has_risky_call(read->expr) ||
        !CONTAINS(c->loop->body, write->stmt) || !is_known_at_start(c, operand(read->expr, 0), write->stmt))
        return false;
    split_by_atom(write->offset, sole_atom(loop->counter), &step, &start);
    if (step == constant(0) || step->loop || start->loop || read->offset != minus(write->offset, step))
        return false;
    Forward f = {.load = read->expr, .stmt = write->stmt};
    apply(c, &f);
    PUSH(c->exclusive, f.update);
    return true;
}

/* if (x[i] < x[best]) best = i; */
static bool rewrite_best_position(Candidate *c, const Var *best) {
    Block all = all_statements(c->loop->body), sets = {0};
    FOR_EACH (stmt, all)
        if (stmt->target && root_variable(stmt->target) == best)
            PUSH(sets, stmt);
    FOR_EACH (stmt, all) {
        const Expr *test = stmt->value;
        if (sets.count != 1 || stmt->kind != STMT_IF || !CONTAINS(stmt->body, sets.items[0]) ||
            test->kind != EXPR_BINARY || !is_comparison(test->op) || has_store(c->subject.code) ||
            changed_variables(stmt->body).count != 1)
            continue;
        int own = mentions(operand(test, 0), best) ? 0 : 1;
        Table next = {0};
        map_set(&next, best, sets.items[0]->value);
        VarList changed = changed_variables(c->subject.code);
        bool depends_on_more = mentions(operand(test, !own), best);
        FOR_EACH (var, changed)
            depends_on_more |= var != best && mentions(operand(test, own), var);
        bool is_sure = CONTAINS(c->loop->body, stmt) && !c->loop->other.count;
        if (depends_on_more || (!is_sure && has_risky_call(operand(test, own))) ||
            !same_expr(substitute_in_expr(&next, operand(test, own)), operand(test, !own)))
            continue;
        apply(c, &(Forward){.load = operand(test, own), .stmt = sets.items[0], .update = operand(test, !own)});
        return true;
    }
    return false;
}

static void choose_by_if(void *var, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    bool is_choice = stmt->kind == STMT_ASSIGN && stmt->target->var == var && stmt->value->kind == EXPR_SELECT;
    if (is_choice && same_expr(operand(stmt->value, 2), stmt->target))
        stmt = if_else(operand(stmt->value, 0), block_of(assign(stmt->target, operand(stmt->value, 1))), (Block){0});
    PUSH(*out, stmt);
}

/* The statements that give a variable its value for the next pass, for the pass before this one. */
static Block recomputed(const Candidate *c, Block slice, const Var *var) {
    const Loop *loop = c->run->root->children.items[0];
    VarList changed = changed_variables(c->subject.code), mentioned = mentioned_variables(slice);
    Table copies = {0};
    Block code = {0};
    FOR_EACH (each, mentioned) {
        if (each == var || !CONTAINS(changed, each))
            continue;
        const Induction *induction = induction_of(loop, each);
        const Var *copy = new_var(format("%s_before", each->name), each->type, each->span);
        map_set(&copies, each, variable(copy));
        PUSH(code, declare(copy));
        if (!is_live_before(slice, each, false))
            continue;
        if (!induction || !is_number(induction->step, NULL) || (each->type->size < 4))
            return (Block){0};
        const Expr *back =
            integer_constant(each->type == pointer_type() ? int64_type() : each->type, -constant_term(induction->step));
        PUSH(code, assign(variable(copy), each->type == pointer_type() ? offset(variable(each), back, 1)
                                                                       : binary(OP_ADD, variable(each), back)));
    }
    append_block(&code, substitute(&copies, slice));
    return code;
}

/* out[i] = x[i] - previous; previous = x[i]; */
static bool rewrite_previous_value(Candidate *c, const Var *var) {
    VarList wanted = {0};
    PUSH(wanted, var);
    Block slice = remove_dead_code(c->loop->body, wanted, false);
    if (c->loop->other.count || is_live_before(slice, var, true) || addressed_variables(slice).count ||
        find_stmt(slice, STMT_LOOP) || find_stmt(slice, STMT_DEVICE))
        return false;
    Block again = recomputed(c, slice, var);
    if (!again.count)
        return false;
    const Expr *first = variable(new_temporary(format("%s_first", var->name), var->type, var->span));
    const Expr *passes = variable(new_temporary("passes", int64_type(), var->span));
    const Stmt *setup[] = {declare(first->var), assign(first, variable(var)), declare(passes->var),
                           assign(passes, zero_of(int64_type()))};
    for (int i = 0; i < COUNT_OF(setup); i++)
        PUSH(c->subject.prologue, setup[i]);
    Stmt *loop = copy_stmt(c->loop);
    loop->body = block_of(
        if_else(binary(OP_GREATER, passes, zero_of(int64_type())), again, block_of(assign(variable(var), first))));
    append_block(&loop->body, c->loop->body);
    PUSH(loop->body, assign(passes, binary(OP_ADD, passes, integer_constant(int64_type(), 1))));
    replace_loop(c, block_of(loop));
    return true;
}

/* out[m] = x; m += keep; */
static bool rewrite_branchless_filter(Candidate *c) {
    FOR_EACH (fold, c->folds) {
        const Stmt *loop = fold.is_scan ? guard_filter_stores(c->loop, fold.var) : NULL;
        if (loop) {
            replace_loop(c, block_of(loop));
            return true;
        }
    }
    return false;
}

/* Where the data does not choose the element, an inner loop may be parallel without atomics. */
static bool is_to_bins(const Candidate *c, const Stmt *store) {
    bool is_flat = !find_stmt(c->loop->body, STMT_LOOP);
    FOR_EACH (access, c->run->accesses)
        if (access->stmt == store && access->is_write && access->base && !is_in_frame(access))
            return is_data_dependent(access) || (is_flat && access == c->obstacle.write);
    return false;
}

typedef struct {
    const Candidate *c;
    bool has_changed;
} Extremes;

static void make_extreme_atomic(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    Extremes *e = context;
    const Stmt *atomic = as_atomic_extreme(original);
    if (atomic && is_to_bins(e->c, original->kind == STMT_IF ? original->body.items[0] : original)) {
        stmt = atomic;
        e->has_changed = true;
    }
    PUSH(*out, stmt);
}

/* if (v > best[k]) best[k] = v; */
bool rewrite_extremes_of_bins(Candidate *c) {
    Extremes e = {c, false};
    Block code = rewrite_block(&(Rewriter){&e, NULL, make_extreme_atomic}, c->subject.code);
    if (e.has_changed)
        replace_loop(c, code);
    return e.has_changed;
}

static bool is_update(const Stmt *stmt) { return as_update(stmt) || as_atomic_extreme(stmt); }

static bool rewrite_spread_update(Candidate *c, const Access *write) {
    if (as_update(write->stmt) || c->has_gathered_updates)
        return false;
    c->has_gathered_updates = true;
    replace_loop(c, remove_dead_code(gather_updates(c->subject.code, is_update), c->live, true));
    return true;
}

static bool is_also_read(const Candidate *c, const Access *write) {
    FOR_EACH (read, c->run->accesses)
        if (!read->is_write && read->family == write->family)
            return true;
    return false;
}

bool rewrite_spread_scatters(Candidate *c) {
    FOR_EACH (write, c->run->accesses)
        if (write->is_write && write->base && !write->is_on_host && !write->expr->is_atomic && !is_in_frame(write) &&
            is_data_dependent(write) && is_also_read(c, write) && rewrite_spread_update(c, write))
            return true;
    return false;
}

bool rewrite_recurrence(Candidate *c) {
    const Var *carried = c->obstacle.carried;
    if (carried && !is_aggregate(carried->type)) {
        if (rewrite_previous_value(c, carried))
            return true;
        replace_loop(c, rewrite_block(&(Rewriter){(void *)carried, NULL, choose_by_if}, c->subject.code));
        return rewrite_best_position(c, carried);
    }
    return c->obstacle.write &&
           (rewrite_previous_element(c, c->obstacle.write, c->obstacle.other) || rewrite_branchless_filter(c) ||
            rewrite_extremes_of_bins(c) || rewrite_spread_update(c, c->obstacle.write));
}
