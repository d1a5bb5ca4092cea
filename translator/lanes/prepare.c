#include "lanes/prepare.h"

#include "passes/passes.h"

enum { MOST_STATEMENTS = 3000 };

static bool is_known_expression(const Expr *expr) {
    static const ExprKind known[] = {EXPR_CONSTANT, EXPR_VARIABLE, EXPR_MEMBER,  EXPR_ELEMENT, EXPR_DEREF,
                                     EXPR_ADDRESS,  EXPR_OFFSET,   EXPR_UNARY,   EXPR_BINARY,  EXPR_SELECT,
                                     EXPR_CONVERT,  EXPR_BITCAST,  EXPR_COMPOSE, EXPR_CALL};
    for (int i = 0; i < COUNT_OF(known); i++)
        if (expr->kind == known[i])
            return true;
    return false;
}

static bool is_known_statement(const Stmt *stmt) {
    if (stmt->kind == STMT_DEVICE) {
        ExprList own = own_expressions(stmt);
        FOR_EACH (expr, own)
            if (is_aggregate(expr->type))
                return false;
        return stmt->device != DEVICE_SAVE && stmt->device != DEVICE_RESTORE && stmt->device != DEVICE_ALLOCATE;
    }
    return stmt->kind == STMT_DECLARE || stmt->kind == STMT_ASSIGN || stmt->kind == STMT_UPDATE ||
           stmt->kind == STMT_IF || stmt->kind == STMT_LOOP || stmt->kind == STMT_BREAK || stmt->kind == STMT_EXTENT;
}

static bool is_known(Block block) {
    Block statements = all_statements(block);
    FOR_EACH (stmt, statements)
        if (!is_known_statement(stmt))
            return false;
    ExprList expressions = all_expressions(block);
    FOR_EACH (expr, expressions)
        if (!is_known_expression(expr))
            return false;
    return statements.count <= MOST_STATEMENTS;
}

VarList interface_of(const Function *function) {
    VarList variables = {0};
    FOR_EACH (parameter, function->parameters)
        PUSH(variables, parameter);
    if (function->result)
        PUSH(variables, function->result);
    return variables;
}

Function *prepare_for_lanes(const Function *function) {
    Block body = function->body;
    VarList kept = interface_of(function);
    if (!is_known(body) || !expand_helpers(&body, function->is_library) || !is_known(body))
        return NULL;
    body = unroll_short_loops(body);
    if (!split_aggregates(&body, kept) || !is_known(body))
        return NULL;
    body = join_stores(separate_loads(body));
    /* The first round clears away the copies that would hide a selection. */
    for (int round = 0; round < 2; round++)
        body = remove_dead_code(forward_copies(rename_webs(choose_by_selection(body), kept), kept), kept, true);
    Function *prepared = duplicate(function, sizeof *function);
    prepared->body = body;
    return prepared;
}
