#include "ir/verify.h"

#include "ir/build.h"
#include "ir/device.h"
#include "ir/walk.h"

static bool is_arithmetic(const Type *type) {
    return (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT) && type->size >= 4;
}

static bool binary_is_sound(const Expr *expr) {
    const Type *left = operand(expr, 0)->type, *right = operand(expr, 1)->type;
    if (expr->op == OP_SHIFT_LEFT || expr->op == OP_SHIFT_RIGHT)
        return is_arithmetic(left) && left->kind == TYPE_INTEGER && right->kind == TYPE_INTEGER;
    if (expr->op == OP_AND || expr->op == OP_OR)
        return left == bool_type() && right == left;
    return left == right && (is_arithmetic(left) || (is_comparison(expr->op) && left == pointer_type()));
}

static bool matches_parameters(const Function *callee, ExprList arguments) {
    if (arguments.count != callee->parameters.count)
        return false;
    FOR_EACH (argument, arguments)
        if (argument->type != callee->parameters.items[argument_at]->type)
            return false;
    return true;
}

static bool parts_fit(const Expr *expr) {
    FOR_EACH (each, expr->operands)
        if (each_at >= part_count(expr->type) || each->type != part_of(expr->type, each_at).type)
            return false;
    return is_aggregate(expr->type);
}

static bool expr_is_sound(const Expr *expr) {
    const Expr *first = expr->operands.count ? operand(expr, 0) : expr;
    switch (expr->kind) {
    case EXPR_CONSTANT: return !is_aggregate(expr->type);
    case EXPR_VARIABLE: return expr->type == expr->var->type;
    case EXPR_MEMBER: return first->type->kind == TYPE_RECORD && first->kind != EXPR_DEREF;
    case EXPR_ELEMENT: return first->type->kind == TYPE_ARRAY && first->kind != EXPR_DEREF;
    case EXPR_DEREF: return first->type == pointer_type() && expr->align > 0;
    case EXPR_ADDRESS: return root_variable(first) != NULL;
    case EXPR_OFFSET: return first->type == pointer_type() && operand(expr, 1)->type->kind == TYPE_INTEGER;
    case EXPR_UNARY: return expr->op == OP_NOT ? expr->type == bool_type() : is_arithmetic(expr->type);
    case EXPR_BINARY: return binary_is_sound(expr);
    case EXPR_SELECT: return first->type == bool_type() && operand(expr, 1)->type == operand(expr, 2)->type;
    case EXPR_CONVERT: return !is_aggregate(expr->type) && !is_aggregate(first->type);
    case EXPR_BITCAST: return !is_aggregate(expr->type) && expr->type->size == first->type->size;
    case EXPR_COMPOSE: return parts_fit(expr);
    case EXPR_CALL: return expr->callee->is_closed && matches_parameters(expr->callee, expr->operands);
    }
    return false;
}

static bool stmt_is_sound(const Stmt *stmt) {
    if (stmt->target && stmt->target->kind != EXPR_DEREF && !root_variable(stmt->target))
        return false;
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_UPDATE: return stmt->target && stmt->target->type == stmt->value->type;
    case STMT_CALL: return matches_parameters(stmt->callee, stmt->arguments);
    case STMT_IF:
    case STMT_LOOP: return stmt->value->type == bool_type();
    case STMT_EXIT: return stmt->label != NULL;
    case STMT_DEVICE: return !is_device(stmt, DEVICE_ATOMIC) || stmt->arguments.items[0]->is_atomic;
    case STMT_DECLARE:
    case STMT_BREAK:
    case STMT_BLOCK:
    case STMT_EXTENT:
    case STMT_OPAQUE: break;
    }
    return true;
}

void verify(Block block, const char *maker) {
    Block statements = all_statements(block);
    FOR_EACH (stmt, statements)
        if (!stmt_is_sound(stmt))
            internal_error(stmt->span, "%s made an unsound statement of kind %d", maker, stmt->kind);
    ExprList expressions = all_expressions(block);
    FOR_EACH (expr, expressions)
        if (!expr_is_sound(expr))
            internal_error(expr->span, "%s made an unsound %s expression of kind %d", maker, expr->type->name,
                           expr->kind);
}
