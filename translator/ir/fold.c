#include "ir/fold.h"

#include "ir/build.h"

const Expr *fold_unary(Op op, const Expr *value) {
    if (value->type->kind == TYPE_FLOAT)
        return real_constant(value->type, -value->real);
    uint64_t bits = (uint64_t)value->integer;
    return integer_constant(value->type, (int64_t)(op == OP_NEGATE ? 0 - bits : op == OP_NOT ? !bits : ~bits));
}

static const Expr *fold_comparison(Op op, bool less, bool same, bool greater) {
    bool holds =
        (less && (op == OP_LESS || op == OP_LESS_EQUAL)) || (greater && (op == OP_GREATER || op == OP_GREATER_EQUAL)) ||
        (same && (op == OP_EQUAL || op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL)) || (!same && op == OP_NOT_EQUAL);
    return integer_constant(bool_type(), holds);
}

/* Rounding a double result to float gives the float result for all four operations. */
static const Expr *fold_reals(Op op, const Type *type, double a, double b) {
    if (is_comparison(op))
        return fold_comparison(op, (a < b), a == b, (a > b));
    return real_constant(type, op == OP_ADD ? a + b : op == OP_SUBTRACT ? a - b : op == OP_MULTIPLY ? a * b : a / b);
}

static const Expr *fold_division(Op op, const Type *type, int64_t a, int64_t b) {
    if (b == 0 || (type->is_signed && b == -1 && a == INT64_MIN))
        return NULL;
    int64_t quotient = type->is_signed ? a / b : (int64_t)((uint64_t)a / (uint64_t)b);
    return integer_constant(type,
                            op == OP_DIVIDE ? quotient : (int64_t)((uint64_t)a - (uint64_t)quotient * (uint64_t)b));
}

static const Expr *fold_shift(Op op, const Type *type, int64_t a, int64_t count) {
    if (count < 0 || count >= 8 * type->size)
        return NULL;
    if (op == OP_SHIFT_LEFT)
        return integer_constant(type, (int64_t)((uint64_t)a << count));
    return integer_constant(type, type->is_signed ? a >> count : (int64_t)((uint64_t)a >> count));
}

const Expr *fold_binary(Op op, const Expr *left, const Expr *right) {
    const Type *type = left->type;
    if (type->kind == TYPE_FLOAT)
        return fold_reals(op, type, left->real, right->real);
    uint64_t a = (uint64_t)left->integer, b = (uint64_t)right->integer;
    bool less = type->is_signed ? left->integer < right->integer : a < b;
    if (is_comparison(op))
        return fold_comparison(op, less, a == b, !less && a != b);
    switch (op) {
    case OP_DIVIDE:
    case OP_REMAINDER: return fold_division(op, type, left->integer, right->integer);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return fold_shift(op, type, left->integer, right->integer);
    case OP_ADD: return integer_constant(type, (int64_t)(a + b));
    case OP_SUBTRACT: return integer_constant(type, (int64_t)(a - b));
    case OP_MULTIPLY: return integer_constant(type, (int64_t)(a * b));
    case OP_BIT_AND: return integer_constant(type, (int64_t)(a & b));
    case OP_BIT_OR: return integer_constant(type, (int64_t)(a | b));
    case OP_BIT_XOR: return integer_constant(type, (int64_t)(a ^ b));
    default: return NULL;
    }
}

static const Expr *fold_real_to_integer(double real, const Type *type) {
    if (!(real >= -0x1p63 && real < 0x1p63))
        return NULL;
    int64_t whole = (int64_t)real;
    return whole >= integer_min(type) && whole <= integer_max(type) ? integer_constant(type, whole) : NULL;
}

const Expr *fold_conversion(const Expr *value, const Type *type) {
    if (is_half(type) || is_half(value->type))
        return NULL;
    if (value->type->kind == TYPE_FLOAT) {
        if (type->kind == TYPE_FLOAT)
            return real_constant(type, value->real);
        return type->kind == TYPE_BOOL ? integer_constant(type, value->real != 0)
                                       : fold_real_to_integer(value->real, type);
    }
    if (type->kind != TYPE_FLOAT)
        return integer_constant(type, value->integer);
    /* Straight to the final type: by way of double, a wide integer would round twice. */
    if (value->type->is_signed)
        return real_constant(type, type->size == 4 ? (double)(float)value->integer : (double)value->integer);
    uint64_t bits = (uint64_t)value->integer;
    return real_constant(type, type->size == 4 ? (double)(float)bits : (double)bits);
}
