#include "analysis/updates.h"

#include "ir/build.h"
#include "ir/device.h"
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

/* For `*p = test ? value : *p`. A float is taken only if the comparison holds, so a NaN on either side changes nothing.
 */
static const Stmt *take_if(const Expr *test, const Expr *target, const Expr *value) {
    if (test->kind == EXPR_UNARY && target->type->kind == TYPE_INTEGER && operand(test, 0)->kind == EXPR_BINARY &&
        is_comparison(operand(test, 0)->op)) {
        const Expr *opposite = operand(test, 0);
        return take_if(binary(opposite->op, operand(opposite, 1), operand(opposite, 0)), target, value);
    }
    if (test->kind != EXPR_BINARY)
        return NULL;
    if (test->op == OP_AND) {
        const Stmt *atomic = take_if(operand(test, 1), target, value);
        return atomic ? if_else(operand(test, 0), block_of(atomic), (Block){0}) : NULL;
    }
    bool is_less = test->op == OP_LESS || test->op == OP_LESS_EQUAL;
    int own = same_expr(operand(test, 0), target) ? 0 : 1;
    if (!(is_less || test->op == OP_GREATER || test->op == OP_GREATER_EQUAL) ||
        !same_expr(operand(test, own), target) || !same_expr(operand(test, !own), value))
        return NULL;
    return atomic_stmt(is_less == own ? ATOMIC_MIN : ATOMIC_MAX, NULL, operand(target, 0), value, NULL, target->name,
                       target->span);
}

static bool stores_aligned_number(const Stmt *stmt) {
    const Type *type = stmt->kind == STMT_ASSIGN && is_store(stmt) ? stmt->target->type : NULL;
    return type && (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT) && type->size >= 4 &&
           stmt->target->align >= type->size && !stmt->is_partial;
}

const Stmt *as_atomic_extreme(const Stmt *stmt) {
    const Stmt *only =
        stmt->kind == STMT_IF && stmt->body.count == 1 && !stmt->other.count ? stmt->body.items[0] : NULL;
    if (only && stores_aligned_number(only))
        return take_if(stmt->value, only->target, only->value);
    if (!stores_aligned_number(stmt) || stmt->value->kind != EXPR_SELECT)
        return NULL;
    const Expr *test = operand(stmt->value, 0), *then = operand(stmt->value, 1), *otherwise = operand(stmt->value, 2);
    if (same_expr(otherwise, stmt->target))
        return take_if(test, stmt->target, then);
    return same_expr(then, stmt->target) ? take_if(unary(OP_NOT, test), stmt->target, otherwise) : NULL;
}
