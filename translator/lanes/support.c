/* What lanes can do, and what they leave to scalar code. */
#include "ir/device.h"
#include "lanes/candidate.h"
#include "lanes/library.h"
#include "lanes/prepare.h"
#include "passes/passes.h"

#include <string.h>

/* Beyond these, the C compiler takes long and registers are no help. */
enum { MOST_NODES = 2500 };
/* For all lanes together. They lie on the caller's stack, which may be a small one. */
enum { MOST_PRIVATE_BYTES = 48 << 10 };

static const char *unsupported_statement(const Stmt *stmt) {
    if (stmt->kind == STMT_UPDATE)
        return "many iterations update the same memory";
    if (stmt->kind != STMT_DEVICE)
        return NULL;
    return stmt->device == DEVICE_LOG ? "it prints, or may fail" : "it has an atomic operation";
}

static const char *unsupported_expression(LanePlanner *planner, const Expr *expr, int width) {
    if (is_half(expr->type))
        return "it computes with _Float16";
    if (expr->kind == EXPR_MEMBER || expr->kind == EXPR_COMPOSE || (expr->kind == EXPR_DEREF && expr->is_atomic))
        return "it uses a struct or an atomic object as a whole";
    Function *callee = expr->callee;
    if (!callee || is_rounded(expr) || is_unwrapped(expr) || lane_operation(callee, width))
        return NULL;
    const Gangs *body = library_in_lanes(planner, callee);
    if (body && !find_unsupported(planner, body->body, width))
        return NULL;
    return format("it calls '%s'", callee->name + (starts_with(callee->name, "kiln_dev_") ? strlen("kiln_dev_") : 0));
}

static const char *unsupported_variables(Block block, int width) {
    VarList changed = changed_variables(block), addressed = addressed_variables(block);
    int64_t bytes = 0;
    FOR_EACH (var, changed) {
        if (CONTAINS(addressed, var) || (is_aggregate(var->type) && var->type->kind != TYPE_ARRAY))
            return format("it takes the address of '%s'", var->name);
        if (var->type->kind == TYPE_ARRAY)
            bytes += var->type->length * width * (var->type->element->size == 8 ? 8 : 4);
    }
    return bytes > MOST_PRIVATE_BYTES ? "its local arrays are too large to give each lane a copy" : NULL;
}

const char *find_unsupported(LanePlanner *planner, Block block, int width) {
    const char *reason = count_nodes(block) > MOST_NODES ? "it is too long" : unsupported_variables(block, width);
    Block statements = all_statements(block);
    FOR_EACH (stmt, statements)
        reason = reason ? reason : unsupported_statement(stmt);
    ExprList expressions = all_expressions(block);
    FOR_EACH (expr, expressions)
        reason = reason ? reason : unsupported_expression(planner, expr, width);
    return reason;
}

const Gangs *library_in_lanes(LanePlanner *planner, Function *function) {
    Gangs *gangs = map_get(&planner->library, function);
    if (!gangs) {
        map_set(&planner->library, function, gangs = NEW(Gangs, .count = 1));
        function = version_for_lanes(planner->plan->program, function);
        normalise_function(function);
        const Function *prepared = is_aggregate(function->result->type) ? NULL : prepare_for_lanes(function);
        if (!prepared)
            return NULL;
        VarList result = {0};
        PUSH(result, function->result);
        gangs->body = unshared(prepared->body);
        gangs->function = prepared;
        gangs->shapes = new_shapes(NULL, NULL);
        find_shapes(gangs->shapes, gangs->body, function->parameters, result, false);
    }
    return gangs->shapes ? gangs : NULL;
}
