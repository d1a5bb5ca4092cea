#include "lanes/library.h"

#include <string.h>

static const char multiply_add_name[] = "multiply_add";

static bool is_multiply_add(const Function *callee) {
    return callee->is_library && equal(callee->name, multiply_add_name);
}

/* "sqrt" for both sqrt and sqrtf. */
static const char *plain_name(const Function *callee) {
    if (!callee->builtin || !starts_with(callee->builtin, "__builtin_"))
        return "";
    const char *name = callee->builtin + strlen("__builtin_");
    return format("%.*s", (int)strlen(name) - (callee->result->type == float_type(4)), name);
}

const char *lane_operation(const Function *callee, int width) {
    const char *name = plain_name(callee);
    if (is_multiply_add(callee) || (width > 4 && equal(name, "fma")))
        return multiply_add_name;
    if (width > 4 && callee->is_library && equal(callee->name, "product_error"))
        return callee->name;
    if (width > 4 && equal(name, "nearbyint"))
        return "rint";
    return is_among(name, "sqrt fabs fmin fmax") || (width > 4 && is_among(name, "floor ceil trunc rint")) ? name
                                                                                                           : NULL;
}

bool is_brief_math(const Function *callee) {
    return lane_operation(callee, 8) || is_among(plain_name(callee), "abs labs llabs copysign");
}

const Expr *without_square_call(const Expr *expr, Block *out) {
    if (expr->kind != EXPR_CALL || !equal(plain_name(expr->callee), "pow") || operand(expr, 1)->kind != EXPR_CONSTANT ||
        operand(expr, 1)->real != 2)
        return expr;
    const Expr *base = named(out, "base", operand(expr, 0));
    return as_rounded(binary(OP_MULTIPLY, base, base));
}

Function *version_for_lanes(const Program *program, Function *function) {
    const char *name = starts_with(function->name, "kiln_dev_") ? function->name + strlen("kiln_dev_") : "";
    return is_among(name, "powf tanhf erff") ? program->library_function(program, format("kiln_lanes_%s", name))
                                             : function;
}

static bool is_real(const Expr *expr, Op op) {
    return expr->kind == EXPR_BINARY && expr->op == op && expr->type->kind == TYPE_FLOAT && !is_half(expr->type);
}

static const Expr *rounded_if_product(void *context, const Expr *expr, const Expr *original) {
    (void)context, (void)original;
    if (is_rounded(expr) && is_rounded(operand(expr, 0)))
        return operand(expr, 0);
    return is_real(expr, OP_MULTIPLY) ? as_rounded(expr) : expr;
}

Block round_products(Block block) { return rewrite_block(&(Rewriter){NULL, rounded_if_product, NULL}, block); }

static const Expr *multiply_add(const Expr *a, const Expr *b, const Expr *c) {
    Function *callee =
        NEW(Function, .name = multiply_add_name, .is_library = true, .is_closed = true, .is_normal = true,
            .builtin = a->type->size == 4 ? "kiln_v_multiply_add_float" : "kiln_v_multiply_add_double",
            .result = new_temporary("result", a->type, a->span));
    return call(callee, EXPRS(a, b, c), a->span);
}

/* A difference of two products is left alone, since it would no longer be zero where they are equal. */
static const Expr *fused_sum(const Expr *sum) {
    const Expr *left = operand(sum, 0), *right = operand(sum, 1);
    bool subtracts = sum->op == OP_SUBTRACT;
    if (is_real(right, OP_MULTIPLY) && !(subtracts && is_real(left, OP_MULTIPLY)))
        return multiply_add(subtracts ? unary(OP_NEGATE, operand(right, 0)) : operand(right, 0), operand(right, 1),
                            left);
    if (is_real(left, OP_MULTIPLY) && !is_real(right, OP_MULTIPLY))
        return multiply_add(operand(left, 0), operand(left, 1), subtracts ? unary(OP_NEGATE, right) : right);
    return sum;
}

/* Where a float becomes a truth value or an integer, its last bit could change a count or an index. */
static bool ends_floats(const Expr *expr) { return expr->type->kind != TYPE_FLOAT; }

static const Expr *fused(const Expr *expr) {
    if (ends_floats(expr) || !expr->operands.count || is_rounded(expr) || is_load(expr))
        return expr;
    ExprList operands = {0};
    FOR_EACH (each, expr->operands)
        PUSH(operands, fused(each));
    expr = with_operands(expr, operands);
    return is_real(expr, OP_ADD) || is_real(expr, OP_SUBTRACT) ? fused_sum(expr) : expr;
}

static bool add_steering(Table *steering, const Expr *expr, bool steers) {
    bool has_grown = steers && expr->kind == EXPR_VARIABLE && !map_get(steering, expr->var);
    if (has_grown)
        map_set(steering, expr->var, expr);
    FOR_EACH (each, expr->operands)
        has_grown |= add_steering(steering, each, steers || ends_floats(expr));
    return has_grown;
}

static bool steers(const Table *steering, const Stmt *stmt) {
    return !stmt->target || (root_variable(stmt->target) && map_get(steering, root_variable(stmt->target)));
}

static void fuse_in(void *steering, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    Stmt *copy = copy_stmt(stmt);
    if (stmt->value && !steers(steering, stmt))
        copy->value = fused(stmt->value);
    PUSH(*out, copy);
}

Block fuse_products(Block block) {
    Table steering = {0};
    Block all = all_statements(block);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH_REVERSED (stmt, all) {
            ExprList own = own_expressions(stmt);
            FOR_EACH (expr, own)
                has_grown |= add_steering(&steering, expr, steers(&steering, stmt));
        }
    }
    return round_products(rewrite_block(&(Rewriter){&steering, NULL, fuse_in}, block));
}
