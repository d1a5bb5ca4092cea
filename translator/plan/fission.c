/* Splits a loop between its statements, where one part is parallel and another not, or where the parts are perfect
 * nests though the whole is not. Each part runs all its passes before the next begins. */
#include "analysis/dependence.h"
#include "ir/liveness.h"
#include "plan/regions.h"

enum { MOST_PARTS = 12 };

typedef LIST(int) Positions;

typedef struct {
    Planner *planner;
    Surroundings around;
    Block prologue;
    const Stmt *loop;
    VarList counters, lasting; /* the latter are carried or outlive the loop */
    Positions effects;         /* the statements of the body that store, or change a lasting variable */
    Subject subject;
    Run *run;
    const Loop *analysed;
    Footprint guard;
    Table positions; /* of the statement of the body that holds each Stmt */
} Fission;

static bool changes_any(const Stmt *stmt, VarList variables) {
    VarList changed = changed_variables(block_of(stmt));
    FOR_EACH (var, changed)
        if (CONTAINS(variables, var))
            return true;
    return false;
}

static bool is_effect(const Fission *f, const Stmt *stmt) {
    return has_store(block_of(stmt)) || changes_any(stmt, f->lasting);
}

static bool feeds(const Stmt *stmt, Block later) {
    VarList changed = changed_variables(block_of(stmt)), mentioned = mentioned_variables(later);
    FOR_EACH (var, changed)
        if (stmt->kind == STMT_DECLARE ? CONTAINS(mentioned, var) : is_live_before(later, var, false))
            return true;
    return false;
}

/* The body of the part that has the effects [first, end): these, and the statements that compute their values.
 * Empty if that would repeat a loop or another part's effect. */
static Block part_body(const Fission *f, int first, int end) {
    Block body = {0}, others = {0};
    FOR_EACH_REVERSED (stmt, f->loop->body) {
        bool is_own = is_effect(f, stmt) && stmt_at >= f->effects.items[first] && stmt_at <= f->effects.items[end - 1];
        bool is_needed = is_own || feeds(stmt, body) || changes_any(stmt, f->counters);
        if (is_needed && !is_own && (is_effect(f, stmt) || find_stmt(block_of(stmt), STMT_LOOP)))
            return (Block){0};
        Block rest = is_needed ? body : others, *list = is_needed ? &body : &others;
        *list = block_of(stmt);
        append_block(list, rest);
    }
    VarList mentioned = mentioned_variables(body), changed_elsewhere = changed_variables(others);
    FOR_EACH (var, f->lasting)
        if (CONTAINS(mentioned, var) && CONTAINS(changed_elsewhere, var))
            return (Block){0};
    return body;
}

static bool runs_in(const Fission *f, const Access *access, Block body) {
    const int *position = map_get(&f->positions, access->stmt);
    return !position || CONTAINS(body, f->loop->body.items[*position]);
}

static void add_test(TestList *tests, Test test) {
    FOR_EACH (known, *tests)
        if (known.first == test.first && known.second == test.second && known.may_be_in_place == test.may_be_in_place)
            return;
    PUSH(*tests, test);
}

/* Whether `a` may be moved ahead of every `b`, given the tests that this adds. */
static bool may_go_ahead(const Fission *f, const Access *a, const Access *b, TestList *tests) {
    const Box *a_box = map_get(&f->guard.box_of, a), *b_box = map_get(&f->guard.box_of, b);
    if (!a_box || !b_box || (!a->is_write && !b->is_write) || are_distinct_objects(a, b))
        return true;
    if (!a_box->axes.count || !b_box->axes.count)
        return false;
    bool is_in_loop = is_within(a->context->loop, f->analysed) && is_within(b->context->loop, f->analysed);
    bool is_proven = are_comparable(a, b) && (a->is_relied_on || b->is_relied_on || !is_in_loop
                                                  ? !may_meet(a, b)
                                                  : !may_meet_earlier(a, b, f->analysed, b->position < a->position));
    if (a->family != b->family || (is_proven && !needs_no_test(a, b)))
        add_test(tests, (Test){box_index(&f->guard, a), box_index(&f->guard, b), is_proven});
    return is_proven || a->family != b->family;
}

static bool may_split_at(const Fission *f, int boundary, TestList *tests) {
    Block before = part_body(f, 0, boundary), after = part_body(f, boundary, f->effects.count);
    if (!before.count || !after.count)
        return false;
    FOR_EACH (a, f->run->accesses)
        FOR_EACH (b, f->run->accesses)
            if (runs_in(f, a, before) && runs_in(f, b, after) && !may_go_ahead(f, a, b, tests))
                return false;
    return true;
}

static Block part_code(const Fission *f, int first, int end, bool declares) {
    Block code = {0};
    FOR_EACH (stmt, f->prologue)
        if (stmt->kind != STMT_DECLARE || declares)
            PUSH(code, stmt);
    Stmt *loop = copy_stmt(f->loop);
    loop->body = part_body(f, first, end);
    PUSH(code, loop);
    return code;
}

static int dimensions_of(const Fission *f, int first, int end) {
    Block code = part_code(f, first, end, true);
    const Nest *nest = LAST(code)->body.count ? plan_nest(f->planner, code, f->around, &(Obstacle){0}) : NULL;
    return nest ? nest->parallel.count : 0;
}

/* Each part runs the initialiser anew, so that must set every counter, and nothing else that changes. */
static bool can_restart(const Fission *f) {
    VarList set = changed_variables(f->prologue), changed = changed_variables(block_of(f->loop));
    FOR_EACH (var, changed)
        if (CONTAINS(f->counters, var) ? is_live_before(f->prologue, var, true)
                                       : CONTAINS(set, var) || is_live_before(f->prologue, var, false))
            return false;
    FOR_EACH (var, set)
        if (is_live_before(f->prologue, var, false) || is_in_memory(f->planner, var))
            return false;
    return !has_store(f->prologue);
}

static bool study(Fission *f, Block code) {
    f->subject.code = lift_variables(f->planner, code);
    f->subject.signed_wraps = f->planner->plan->options.signed_wraps;
    f->run = analyse(&f->subject);
    f->analysed = LAST(f->run->root->children);
    VarList carried = carried_variables(f->loop), changed = changed_variables(block_of(f->loop)),
            declared = declared_variables(block_of(f->loop));
    FOR_EACH (var, changed) {
        if (CONTAINS(carried, var) && induction_of(f->analysed, var))
            PUSH(f->counters, var);
        else if (!CONTAINS(declared, var) &&
                 (CONTAINS(carried, var) || is_in_memory(f->planner, var) || outlives(f->planner, f->around, var)))
            PUSH(f->lasting, var);
    }
    FOR_EACH (stmt, f->loop->body) {
        if (is_effect(f, stmt))
            PUSH(f->effects, stmt_at);
        Block inside = all_statements(block_of(f->analysed->stmt->body.items[stmt_at]));
        FOR_EACH (each, inside)
            map_set(&f->positions, each, NEW(int, stmt_at));
    }
    f->guard = find_boxes(f->run, NULL);
    return f->analysed->is_counted && f->effects.count > 1 && f->effects.count <= MOST_PARTS && can_restart(f);
}

static bool is_worth_a_study(Block code, const Nest *whole) {
    const Stmt *loop = LAST(code);
    int loops = 0, stores = 0;
    FOR_EACH (stmt, loop->body) {
        loops += stmt->kind == STMT_LOOP;
        stores += has_store(block_of(stmt));
    }
    return !loop->other.count && !find_stmt(code, STMT_DEVICE) && !addressed_variables(code).count &&
           (!whole || (whole->parallel.count == 1 && loops && stores > 1));
}

/* The ends of the parts. Neighbours stay together unless that loses parallelism. */
static Positions choose_parts(const Fission *f, TestList *tests) {
    Positions allowed = {0}, ends = {0};
    for (int boundary = 1; boundary <= f->effects.count; boundary++)
        if (boundary == f->effects.count || may_split_at(f, boundary, &(TestList){0}))
            PUSH(allowed, boundary);
    for (int i = 0, first = 0; i + 1 < allowed.count; i++) {
        int middle = allowed.items[i], end = allowed.items[i + 1], together = dimensions_of(f, first, end);
        if (dimensions_of(f, first, middle) > together || dimensions_of(f, middle, end) > together) {
            may_split_at(f, middle, tests);
            PUSH(ends, first = middle);
        }
    }
    PUSH(ends, f->effects.count);
    return ends;
}

Region *plan_fission(Planner *p, Block code, Surroundings around, const Nest *whole, Obstacle *obstacle) {
    Fission f = {p, around, {code.items, code.count - 1, 0}, LAST(code), .analysed = NULL};
    if (!is_worth_a_study(code, whole) || !study(&f, code))
        return NULL;
    f.guard.tests = tests_of_reliance(&f.guard);
    Positions ends = choose_parts(&f, &f.guard.tests);
    Block split = {0};
    FOR_EACH (end, ends) {
        append_block(&split, part_code(&f, end_at ? ends.items[end_at - 1] : 0, end, end_at == 0));
        if (!LAST(split)->body.count)
            return NULL;
    }
    Region *region = ends.count > 1 ? region_of(p, split, around, obstacle) : NULL;
    if (!region || (whole && obstacle->message))
        return NULL;
    choose_extents(p, &f.guard);
    find_inputs(&f.guard, f.subject.code);
    region->guard = duplicate(&f.guard, sizeof f.guard);
    return region;
}
