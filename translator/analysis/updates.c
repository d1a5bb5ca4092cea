#include "analysis/updates.h"

#include "ir/build.h"
#include "ir/walk.h"

bool is_ring_operator(Op op) {
    return op == OP_ADD || op == OP_MULTIPLY || op == OP_BIT_AND || op == OP_BIT_OR || op == OP_BIT_XOR;
}

static bool is_target(const Expr *expr, const Expr *target) {
    for (; expr->kind == EXPR_CONVERT; expr = operand(expr, 0))
        if (expr->type->kind != target->type->kind || expr->type->size < target->type->size)
            return false;
    return same_expr(expr, target);
}

const Stmt *as_update(const Stmt *stmt) {
    const Expr *target = stmt->target, *value = stmt->value;
    if (stmt->kind != STMT_ASSIGN || !is_store(stmt) || is_half(target->type) || target->align < target->type->size ||
        (target->type->kind != TYPE_INTEGER && target->type->kind != TYPE_FLOAT))
        return NULL;
    value = value->kind == EXPR_CONVERT ? operand(value, 0) : value;
    if (value->kind != EXPR_BINARY || value->type->kind != target->type->kind || value->type->size < target->type->size)
        return NULL;
    int own = is_target(operand(value, 0), target) ? 0 : 1;
    bool subtracts = value->op == OP_SUBTRACT && own == 0;
    if (!is_target(operand(value, own), target) || !(subtracts || is_ring_operator(value->op)))
        return NULL;
    Stmt *update = copy_stmt(stmt);
    update->kind = STMT_UPDATE;
    update->op = subtracts ? OP_ADD : value->op;
    update->value = convert(subtracts ? unary(OP_NEGATE, operand(value, 1)) : operand(value, !own), target->type);
    return update;
}
