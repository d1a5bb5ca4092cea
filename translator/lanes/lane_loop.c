/* One loop in lanes. It becomes two: whole gangs without masks, several at a time; and one masked gang at a time, for
 * what is left over and for the edges. */
#include "lanes/candidate.h"
#include "lanes/library.h"
#include "passes/passes.h"

/* A pass with more nodes is only written once, with masks. */
enum { MOST_NODES_TWICE = 700 };
/* A shorter inner loop is quicker as it is. */
enum { FEW_DEAR_PASSES = 4, FEW_CHEAP_PASSES = 14, FEW_SCATTERED_PASSES = 32, DEAR_PASS = 30 };

static bool is_stepper(const LaneLoop *l, const Var *var) {
    FOR_EACH (stepper, l->counting.steppers)
        if (stepper.var == var)
            return true;
    return false;
}

static const Expr *value_in_lane(const LaneLoop *l, Stepper stepper) {
    const Expr *start = variable(stepper.var), *distance = wrapping(OP_MULTIPLY, variable(l->lane), stepper.step);
    if (start->type == pointer_type())
        return offset(start, distance, 1);
    const Expr *value = convert(wrapping(OP_ADD, as_i64(start), distance), start->type);
    return stepper.may_wrap || start->type->size == 8 ? value : as_unwrapped(value);
}

static Block with_own_steppers(const LaneLoop *l) {
    Block pass = {0};
    Table values = {0};
    FOR_EACH (stepper, l->counting.steppers) {
        const Expr *own = variable(duplicate(stepper.var, sizeof *stepper.var));
        PUSH(pass, assign(own, value_in_lane(l, stepper)));
        map_set(&values, stepper.var, own);
    }
    append_block(&pass, substitute(&values, l->counting.pass));
    return pass;
}

static const Expr *in_memory_unless_own(void *own, const Expr *expr, const Expr *original) {
    (void)original;
    return expr->kind == EXPR_ELEMENT && !CONTAINS(*(VarList *)own, root_variable(expr)) ? as_memory(expr) : expr;
}

/* All lanes share the arrays from outside the loop. A parallel loop's iterations have theirs for themselves. */
static Block with_shared_arrays(const LaneLoop *l, Block pass) {
    VarList own = l->loop->is_independent ? changed_variables(pass) : declared_variables(pass);
    return rewrite_block(&(Rewriter){&own, in_memory_unless_own, NULL}, pass);
}

static VarList carried_by(const LaneLoop *l) {
    VarList changed = changed_variables(l->pass), carried = {0};
    LiveSet at_head = live_place(l->v->live, l->loop).aside;
    FOR_EACH (var, changed)
        if (is_in_live_set(l->v->live, at_head, var) && !is_stepper(l, var))
            PUSH(carried, var);
    return carried;
}

static const char *make_pass(LaneLoop *l) {
    if (l->loop->is_independent && l->v->has_frame)
        return "it takes the address of a local variable";
    if (!count_passes(l->loop, &l->counting))
        return "its number of passes is not known when it starts";
    l->lane = new_temporary("lane", int64_type(), l->loop->span);
    l->count = variable(new_temporary("passes", int64_type(), l->loop->span));
    l->done = variable(new_temporary("done", int64_type(), l->loop->span));
    Table values = {0};
    FOR_EACH (var, l->ones)
        map_set(&values, var, integer_constant(var->type, 1));
    l->pass = with_shared_arrays(l, substitute(&values, with_own_steppers(l)));
    const char *refusal = find_unsupported(l->v->planner, l->pass, l->v->width);
    return refusal ? refusal : fold_in_lanes(l, carried_by(l));
}

Shapes *shapes_of_pass(const LaneLoop *l, Block pass, const Expr *first, bool is_partial) {
    Shapes *shapes = new_shapes(l->lane, first);
    find_shapes(shapes, pass, (VarList){0}, accumulated_variables(&l->folding.start), is_partial);
    return shapes;
}

static double cost_of_pass(const LaneLoop *l, Block pass, bool is_partial) {
    return cost_of(l->v, pass, shapes_of_pass(l, pass, l->done, is_partial));
}

const char *examine_loop(LaneLoop *l) {
    const char *refusal = make_pass(l);
    if (refusal)
        return refusal;
    VarList accumulated = accumulated_variables(&l->folding.start);
    l->pass = remove_dead_code(l->pass, accumulated, true);
    l->is_safe = l->loop->is_independent ? bool_constant(true) : overlap_test(l);
    if (!l->is_safe)
        return "one pass may touch what another stores";
    FOR_EACH (var, l->ones)
        l->is_safe = both(binary(OP_EQUAL, as_i64(variable(var)), number(1)), l->is_safe);
    l->pass = fuse_products(bring_stores_together(l->v->nest, l->pass));
    l->gangs = 1;
    Block likely = unshared(find_interior(l).pass);
    l->gangs = choose_gangs(l, likely);
    l->cost = cost_of_pass(l, likely, false);
    l->masked_cost = cost_of_pass(l, l->pass, true);
    return NULL;
}

const Stmt *in_gangs(LanePlanner *planner, Gangs gangs, const Var *lane, const Expr *first) {
    VarList others = {0};
    FOR_EACH (accumulator, gangs.accumulators)
        PUSH(others, accumulator.other);
    gangs.body = unshared(gangs.body);
    gangs.shapes = new_shapes(lane, first);
    find_shapes(gangs.shapes, gangs.body, others, accumulated_variables(&gangs), gangs.active);
    const Label *label = NEW(Label, .reason = "gangs");
    map_set(&planner->gangs, label, duplicate(&gangs, sizeof gangs));
    return labelled_block(label, (Block){0});
}

static Block run_gangs(const LaneLoop *l, Block pass, int count, const Expr *active) {
    Gangs gangs = {.body = pass, .count = count, .active = active, .accumulators = l->folding.start.accumulators};
    gangs.plain = !active && is_narrow_pass(l, pass) ? as_plain_loop(l, pass) : NULL;
    Block block = block_of(in_gangs(l->v->planner, gangs, l->lane, l->done));
    PUSH(block, assign(l->done, binary(OP_ADD, l->done, number((int64_t)count * l->v->width))));
    return block;
}

/* Whether a pass may run twice. */
static bool is_repeatable(const LaneLoop *l) {
    ExprList accesses = accesses_in(l->pass, false), stores = accesses_in(l->pass, true);
    FOR_EACH (store, stores)
        FOR_EACH (other, accesses)
            if (!CONTAINS(stores, other) && !are_kept_apart(l->v->nest, store, other))
                return false;
    return !l->folding.start.accumulators.count && !find_stmt(l->pass, STMT_LOOP);
}

static void add_leading_gang(const LaneLoop *l, Block *out) {
    const Expr *passes = passes_before_line(l);
    if (!passes)
        return;
    passes = define_temporary(out, "leading", passes);
    PUSH(*out, only_if(binary(OP_GREATER, passes, number(0)), run_gangs(l, l->pass, 1, passes)));
    PUSH(*out, assign(l->done, passes));
}

static void add_gang_loops(const LaneLoop *l, Block *out) {
    const Expr *goes_on = binary(OP_LESS, l->done, l->count), *left = binary(OP_SUBTRACT, l->count, l->done);
    Block masked = run_gangs(l, l->pass, 1, left);
    if (count_nodes(l->pass) > MOST_NODES_TWICE) {
        PUSH(*out, loop_while(goes_on, masked));
        return;
    }
    Interior interior = find_interior(l);
    const Expr *last_start = binary(OP_SUBTRACT, l->count, number((int64_t)l->gangs * l->v->width)),
               *has_room = binary(OP_LESS_EQUAL, l->done, last_start);
    Stmt *whole = copy_stmt(loop_while(both(has_room, interior.is_clear), run_gangs(l, interior.pass, l->gangs, NULL)));
    whole->other = interior.guard;
    Block steps = block_of(whole);
    if (!is_constant(interior.is_clear, true)) {
        PUSH(steps, only_if(goes_on, masked));
        PUSH(*out, loop_while(goes_on, steps));
        return;
    }
    add_leading_gang(l, out);
    if (is_repeatable(l)) { /* the last gangs then go back a little, which costs less than masks */
        PUSH(steps, assign(l->done, select_between(goes_on, last_start, l->count)));
        steps = block_of(loop_while(both(goes_on, binary(OP_GREATER_EQUAL, last_start, number(0))), steps));
    }
    append_block(out, steps);
    PUSH(*out, loop_while(goes_on, masked));
}

static void add_folding_step(const LaneLoop *l, Gangs step, Block *out) {
    step.count = l->gangs;
    if (step.accumulators.count)
        PUSH(*out, in_gangs(l->v->planner, step, NULL, NULL));
}

/* Whether its accesses, lane by lane, leave a gang less than twice as fast as scalar code. */
static bool is_scattered(const LaneLoop *l) {
    return l->cost > cost_of(l->v, l->counting.pass, NULL) * l->v->width / 2;
}

/* What is left of an inner loop is quicker as scalar code where a masked gang is dear. Four lanes have no masks. */
static const Expr *passes_in_lanes(const LaneLoop *l) {
    bool leaves_the_rest = !l->loop->is_independent && (l->v->width == 4 || is_scattered(l));
    return leaves_the_rest ? binary(OP_BIT_AND, l->counting.count, number(-l->v->width)) : l->counting.count;
}

int64_t least_passes(const LaneLoop *l) {
    if (is_scattered(l))
        return FEW_SCATTERED_PASSES;
    return l->cost < DEAR_PASS ? FEW_CHEAP_PASSES : FEW_DEAR_PASSES;
}

/* Where the lanes may not run, or their result may not do, the loop itself follows. It finds nothing left to do once
 * its counter has been moved on. */
void add_lane_loop(const LaneLoop *l, Block *out) {
    Block lanes = block_of(assign(l->done, number(0))), finish = {0};
    add_folding_step(l, l->folding.start, &lanes);
    add_gang_loops(l, &lanes);
    add_folding_step(l, l->folding.merge, &lanes);
    append_block(&finish, l->folding.finish);
    add_steps(l->counting.steppers, l->count, &finish);
    bool may_redo = !is_constant(l->folding.is_right, true);
    append_block(&lanes, may_redo ? block_of(only_if(l->folding.is_right, finish)) : finish);
    PUSH(*out, assign(l->count, passes_in_lanes(l)));
    if (l->loop->is_independent) {
        append_block(out, l->ones.count ? block_of(only_if(l->is_safe, lanes)) : lanes);
    } else {
        const Expr *is_worthwhile = both(binary(OP_GREATER_EQUAL, l->count, number(least_passes(l))),
                                         binary(OP_LESS, l->count, number(INT32_MAX)));
        PUSH(*out, only_if(both(is_worthwhile, l->is_safe), lanes));
    }
    if (may_redo || l->ones.count || !l->loop->is_independent)
        PUSH(*out, l->loop);
}
