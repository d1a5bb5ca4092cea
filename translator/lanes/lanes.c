/* Chooses the loops that run in lanes: of each loop and those within it, whichever promise to cost least. */
#include "ir/device.h"
#include "lanes/candidate.h"
#include "lanes/invariants.h"
#include "lanes/library.h"
#include "lanes/prepare.h"

enum {
    START_COST = 6,
    MERGE_COST = 12,
    STALL_COST = 80,
    PARALLEL_PASSES = 256,
    GROUP_ROW = 32,
    MOST_BYPASSING_STORES = 4
};
/* Scalar code is smaller, and its cost is better known. */
static const double least_gain = 1.1;

const Gangs *gangs_of(const LanePlanner *planner, const Stmt *stmt) { return map_get(&planner->gangs, stmt->label); }

static double expected_passes(const Vectoriser *v, Block block, int position) {
    int64_t count = 0;
    if (!block.items[position]->is_independent)
        return passes_of(block, position);
    if (v->nest->grid)
        return GROUP_ROW;
    const Loop *loop = v->nest->parallel.items[v->nest->parallel.count - (v->result.whole_row ? 2 : 1)];
    return is_number(loop->count, &count) && count > 0 ? (double)count : PARALLEL_PASSES;
}

static double cost_in_lanes(const LaneLoop *l, double passes) {
    int64_t gangs = ((int64_t)passes + l->v->width - 1) / l->v->width;
    return START_COST + MERGE_COST * l->folding.start.accumulators.count + (double)gangs * (l->cost + 1);
}

static const char no_gain[] = "it is too short, or its accesses lie too far apart, for lanes to gain anything";

/* Returns why the loop is better left as it is, or null. */
static const char *weigh(LaneLoop *l, double passes, double cost_otherwise) {
    const char *refusal = examine_loop(l);
    if (refusal)
        return refusal;
    bool is_too_short = !l->loop->is_independent && passes < (double)least_passes(l);
    return !is_too_short && cost_in_lanes(l, passes) * least_gain < cost_otherwise ? NULL : no_gain;
}

static Block choose_in_block(Vectoriser *v, Block block, double *cost);

/* Appends the statement, with lanes in its parts, and returns the cost of running those once. */
static double choose_in_parts(Vectoriser *v, const Stmt *original, Block *out) {
    Stmt *stmt = copy_stmt(original);
    double cost = 1;
    stmt->other = choose_in_block(v, original->other, &cost);
    stmt->body = choose_in_block(v, original->body, &cost);
    PUSH(*out, stmt);
    return cost;
}

static bool updates_in_place(Block pass) {
    ExprList accesses = accesses_in(pass, false), stores = accesses_in(pass, true);
    FOR_EACH (store, stores)
        for (int i = 0; i < accesses.count; i++)
            if (!CONTAINS(stores, accesses.items[i]) && same_expr(accesses.items[i], store))
                return true;
    return false;
}

/* A masked store reaches over the start of the next row, whose loads then wait until it has left the processor. */
static int least_row_for(const LaneLoop *l, double scalar_cost) {
    bool stalls = updates_in_place(l->pass);
    double even = (START_COST + l->masked_cost + (stalls ? STALL_COST : 0)) / scalar_cost + 1;
    int most = stalls ? GROUP_ROW : l->v->width;
    return even < most ? (int)even : most;
}

static double choose_for_loop(Vectoriser *v, const Stmt *loop, double passes, Block *out) {
    int first_verdict = v->result.verdicts.count;
    Block within = {0};
    double cost_within = passes * choose_in_parts(v, loop, &within);
    LaneLoop l = {.v = v, .loop = loop};
    const char *refusal = weigh(&l, passes, cost_within);
    LaneLoop unit = {.v = v, .loop = loop, .ones = likely_unit_strides(loop)};
    bool gains_little = refusal || cost_in_lanes(&l, passes) * 2 > cost_within;
    if (gains_little && unit.ones.count && !weigh(&unit, passes, cost_within))
        l = unit, refusal = NULL;
    for (int i = first_verdict; refusal == no_gain && i < v->result.verdicts.count; i++)
        refusal = v->result.verdicts.items[i].refusal ? refusal : "lanes along a loop within it cost less";
    if (!refusal)
        v->result.verdicts.count = first_verdict;
    PUSH(v->result.verdicts, (LaneVerdict){loop->span, loop->is_independent, refusal, l.gangs, l.ones});
    if (!refusal && loop->is_independent)
        v->result.least_row = least_row_for(&l, cost_within / passes);
    if (refusal)
        append_block(out, within);
    else
        add_lane_loop(&l, out);
    return refusal ? cost_within : cost_in_lanes(&l, passes);
}

static Block choose_in_block(Vectoriser *v, Block block, double *cost) {
    Block out = {0};
    FOR_EACH (stmt, block) {
        if (stmt->kind == STMT_LOOP) {
            *cost += choose_for_loop(v, stmt, expected_passes(v, block, stmt_at), &out);
        } else if (stmt->kind == STMT_IF && find_stmt(block_of(stmt), STMT_LOOP)) {
            *cost += choose_in_parts(v, stmt, &out);
        } else {
            *cost += cost_of(v, block_of(stmt), NULL);
            PUSH(out, stmt);
        }
    }
    return out;
}

static Function *prepared_copy(const Nest *nest, const Function *function) {
    Function *prepared = prepare_for_lanes(function);
    if (prepared)
        prepared->body = unshared(hoist_invariants(nest, prepared->body, interface_of(prepared)));
    return prepared;
}

/* Each is null if it cannot be prepared, or is not wanted. */
typedef struct {
    const Function *stretch, *iteration;
} Prepared;

static Prepared prepared_kernel(LanePlanner *planner, const Nest *nest, const Kernel *kernel) {
    Prepared *known = map_get(&planner->prepared, kernel);
    if (!known) {
        known =
            NEW(Prepared, .stretch = prepared_copy(nest, short_row(nest) ? over_whole_rows(nest) : kernel->stretch));
        if (known->stretch && has_plain_rows(nest) && !short_row(nest))
            known->iteration = prepared_copy(nest, exact_iteration(nest));
        map_set(&planner->prepared, kernel, known);
    }
    return *known;
}

static bool has_frame(Block body) {
    VarList addressed = addressed_variables(body);
    FOR_EACH (var, addressed)
        if (var->storage == STORAGE_LOCAL)
            return true;
    return false;
}

/* Lanes round some things otherwise than scalar code, and a scan must find what its survey has counted. */
static bool may_disagree(const Function *survey) {
    ExprList all = all_expressions(survey->body);
    int loops = 0;
    bool has_floats = false;
    FOR_EACH (expr, all) {
        if (expr->kind == EXPR_CALL ||
            (expr->kind == EXPR_BINARY && expr->op == OP_MULTIPLY && expr->type->kind == TYPE_FLOAT))
            return true;
        has_floats |= expr->type->kind == TYPE_FLOAT;
    }
    Block statements = all_statements(survey->body);
    FOR_EACH (stmt, statements)
        loops += stmt->kind == STMT_LOOP;
    return has_floats && loops > 1;
}

static const char *refusal_of_kernel(const LanePlanner *planner, const Nest *nest, const Kernel *kernel) {
    if (planner->plan->options.check)
        return "--check watches each access on its own";
    if (planner->plan->options.signed_wraps)
        return "with -fwrapv, an index that steps evenly may still wrap around";
    if (nest->has_stack)
        return "each thread needs a stack";
    if (nest->survey && (kernel != nest->survey || may_disagree(kernel->stretch)))
        return "each iteration of a scan needs the total before it";
    return NULL;
}

/* A processor gathers only a few lines at a time on their way to memory. */
static bool fills_few_arrays(const Nest *nest) {
    int stores = 0;
    FOR_EACH (store, nest->footprint.boxes) {
        if (!store->access->is_write || store->access->is_on_host)
            continue;
        FOR_EACH (other, nest->footprint.boxes)
            if (!other->access->is_write && other->access->family == store->access->family)
                return false;
        if (!store->axes.count || store->is_scanned || ++stores > MOST_BYPASSING_STORES)
            return false;
    }
    return stores > 0 && nest->is_straight && !nest->survey;
}

LaneKernel plan_lanes(LanePlanner *planner, const Nest *nest, const Kernel *kernel, int width) {
    Vectoriser v = {.planner = planner, .nest = nest, .width = width};
    const char *refusal = refusal_of_kernel(planner, nest, kernel);
    v.result.whole_row = short_row(nest);
    Prepared both_forms = refusal ? (Prepared){0} : prepared_kernel(planner, nest, kernel);
    const Function *prepared = both_forms.stretch;
    if (!prepared) {
        PUSH(v.result.verdicts,
             (LaneVerdict){.is_independent = true,
                           .refusal = refusal ? refusal : "it is too long, or copies a large struct"});
        return v.result;
    }
    v.live = find_live_sets(prepared->body, interface_of(prepared));
    v.has_frame = has_frame(prepared->body);
    Block body = choose_in_block(&v, prepared->body, &(double){0});
    v.result.tile = both_forms.iteration && !v.has_frame ? plan_tile(&v, both_forms.iteration) : NULL;
    if (v.result.tile || find_stmt(body, STMT_BLOCK)) {
        v.result.stretch = duplicate(prepared, sizeof *prepared);
        v.result.stretch->body = round_products(body);
        v.result.may_bypass_cache = fills_few_arrays(nest);
    }
    return v.result;
}
