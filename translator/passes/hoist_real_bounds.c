/* The analyses do not follow floats, but the host can work out `(int)(3 * sigma)` before the loop. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

typedef struct {
    VarList varying;
    Block *prologue;
} Hoisting;

/* It is then evaluated even where C would not, so it must not be able to trap. */
static bool is_fixed(const Hoisting *h, const Expr *expr) {
    FOR_EACH (each, expr->operands)
        if (!is_fixed(h, each))
            return false;
    return expr->kind != EXPR_DEREF && expr->kind != EXPR_ADDRESS && expr->kind != EXPR_ELEMENT &&
           !CONTAINS(h->varying, expr->var) && !(expr->var && expr->var->storage == STORAGE_SHARED) &&
           !is_risky_division(expr) && (!expr->callee || expr->callee->builtin);
}

static const Expr *hoist(const Hoisting *h, const char *name, const Expr *value) {
    FOR_EACH (stmt, *h->prologue)
        if (stmt->kind == STMT_ASSIGN && stmt->target->var && stmt->target->var->name == name &&
            same_expr(stmt->value, value))
            return stmt->target;
    const Var *var = new_temporary(name, value->type, value->span);
    PUSH(*h->prologue, declare(var));
    PUSH(*h->prologue, assign(variable(var), value));
    return variable(var);
}

/* `i < limit` for a double, as a comparison of integers. */
static const Expr *compare_as_integers(const Hoisting *h, const Expr *test) {
    const Expr *counter = convert(operand(operand(test, 0), 0), int64_type()),
               *limit = hoist(h, "limit", operand(test, 1));
    const Expr *far = real_constant(limit->type, 0x1p40), *near = unary(OP_NEGATE, far);
    limit = hoist(h, "limit",
                  select_between(binary(OP_GREATER, limit, far), far,
                                 select_between(binary(OP_GREATER, limit, near), limit, near)));
    const Expr *whole = convert(limit, int64_type());
    const Expr *holds_there = convert(binary(test->op, convert(whole, limit->type), limit), int64_type());
    return binary(OP_LESS, counter, hoist(h, "end", binary(OP_ADD, whole, holds_there)));
}

static const Expr *hoist_conversion(void *context, const Expr *expr, const Expr *original) {
    (void)original;
    bool leaves_floats =
        expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_INTEGER && operand(expr, 0)->type->kind == TYPE_FLOAT;
    return leaves_floats && is_fixed(context, expr) ? hoist(context, "whole", expr) : expr;
}

static void hoist_from_test(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    Stmt *copy = copy_stmt(stmt);
    const Expr *test = stmt->value;
    if (stmt->kind == STMT_LOOP && test->kind == EXPR_BINARY && (test->op == OP_LESS || test->op == OP_LESS_EQUAL) &&
        operand(test, 0)->kind == EXPR_CONVERT && operand(test, 0)->type == float_type(8) &&
        operand(operand(test, 0), 0)->type->kind == TYPE_INTEGER && operand(operand(test, 0), 0)->type->size == 4 &&
        is_fixed(context, operand(test, 1)))
        copy->value = compare_as_integers(context, test);
    PUSH(*out, copy);
}

Block hoist_real_bounds(Block code, Block *prologue, VarList varying) {
    Hoisting h = {changed_variables(code), prologue};
    FOR_EACH (var, varying)
        PUSH(h.varying, var);
    VarList addressed = addressed_variables(code);
    FOR_EACH (var, addressed)
        PUSH(h.varying, var);
    return rewrite_block(&(Rewriter){&h, hoist_conversion, hoist_from_test}, code);
}
