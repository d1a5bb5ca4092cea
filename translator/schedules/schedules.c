#include "schedules/schedules.h"

#include "lanes/invariants.h"
#include "lanes/prepare.h"
#include "passes/passes.h"
#include "schedules/parts.h"

#include <string.h>

enum { MOST_NODES = 1500 }; /* of a kernel that is worth holding several times over */

/* Preparing inlines a function's C. That must not take the place of GLSL that the user wrote, or of devlib's own. */
static bool can_be_inlined(const Function *function) {
    if (function->builtin)
        return true;
    if (function->is_library || (function->glsl && strncmp(function->name, "kiln_", strlen("kiln_")) != 0))
        return false;
    ExprList all = all_expressions(function->body);
    FOR_EACH (expr, all)
        if (expr->kind == EXPR_CALL && !can_be_inlined(expr->callee))
            return false;
    return true;
}

static bool is_plain(Block body) {
    ExprList all = all_expressions(body);
    FOR_EACH (expr, all)
        if (expr->kind == EXPR_ADDRESS ||
            (expr->kind == EXPR_DEREF && (expr->space != SPACE_DIRECT || expr->is_atomic)))
            return false;
    return !has_hidden_effects(body) && count_nodes(body) <= MOST_NODES;
}

/* Null unless it is worth a closer look. */
static Function *prepared(const Nest *nest, const Kernel *kernel) {
    const Function *iteration = kernel->iteration;
    bool may_gain = find_stmt(iteration->body, STMT_LOOP) || nest->inner_counts.count;
    if (!may_gain || nest->grid || nest->is_roomy || !is_plain(iteration->body) || !can_be_inlined(iteration))
        return NULL;
    Function *function = prepare_for_lanes(iteration);
    return function && is_plain(function->body) ? function : NULL;
}

/* What a driver cannot take out of a loop, or make cheaper, by itself. */
static bool is_costly(const Expr *expr) {
    bool is_product = expr->kind == EXPR_BINARY && expr->op == OP_MULTIPLY && expr->type->kind == TYPE_INTEGER;
    return expr->kind == EXPR_DEREF || (is_product && expr->type->size == 8);
}

static int cost_of_loops(Block block) {
    int cost = 0;
    Block all = all_statements(block);
    FOR_EACH (stmt, all) {
        ExprList expressions = all_expressions(stmt->kind == STMT_LOOP ? one_pass(stmt) : (Block){0});
        FOR_EACH (expr, expressions)
            cost += is_costly(expr);
    }
    return cost;
}

static Function *sum_of_states(const Nest *nest, const Kernel *kernel) {
    bool is_all_sums = kernel->combine && !nest->survey && nest->folds.count == part_count(nest->state);
    FOR_EACH (fold, nest->folds)
        is_all_sums &= is_plain_sum(&fold);
    if (!is_all_sums || nest->folds.count > MOST_GROUP_FOLDS)
        return NULL;
    Function *function = NEW(Function, .name = "sum_over_group", .span = nest->span, .is_normal = true,
                             .result = new_temporary("sums", nest->state, nest->span));
    PUSH(function->parameters, new_temporary("own", nest->state, nest->span));
    PUSH(function->body, assign(variable(function->result), variable(LAST(function->parameters))));
    for (int field = 0; field < nest->folds.count; field++)
        sum_over_group(member(variable(function->result), field), &function->body);
    return function;
}

Schedules schedule_kernel(const Plan *plan, const Nest *nest, const Kernel *kernel) {
    Schedules schedules = {kernel->iteration, .sum_states = sum_of_states(nest, kernel)};
    Function *function = prepared(nest, kernel);
    if (!function)
        return schedules;
    VarList kept = interface_of(function);
    int cost = cost_of_loops(function->body);
    function->body = unshared(hoist_invariants(nest, function->body, kept));
    if (!nest->state) {
        schedules.tiles = schedule_tiles(nest, function);
        schedules.rows = schedule_rows(plan, nest, function);
    }
    /* Drivers do the rest themselves, and the code as the user wrote it is easier to read. */
    function->body = step_addresses(function->body, kept);
    if (cost_of_loops(function->body) < cost)
        schedules.iteration = function;
    return schedules;
}
