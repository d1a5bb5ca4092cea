/* C's conversions and arithmetic, on values that are already lowered. */
#include "front/lower.h"

/* gcc and clang compute with _Float16 as float, and round only at a cast or an assignment. */
const Expr *promote(const Expr *value) {
    if (is_aggregate(value->type) || value->type->size >= 4)
        return value;
    return convert(value, value->type->kind == TYPE_FLOAT ? float_type(4) : int32_type());
}

static const Type *real_type(const Type *type) { return is_complex(type) ? type->fields.items[0].type : type; }

static const Expr *convert_complex(Lowering *l, const Expr *value, const Type *type) {
    const Type *half = real_type(type);
    if (!is_complex(value->type))
        return compose(type, EXPRS(convert(value, half), zero_of(half)));
    value = in_parts(l, value);
    const Expr *re = convert(member(value, 0), half), *im = convert(member(value, 1), half);
    if (is_complex(type))
        return compose(type, EXPRS(re, im));
    return type->kind == TYPE_BOOL ? binary(OP_OR, re, im) : re;
}

/* Null if kernels cannot do it. */
static const Expr *convert_aggregate(Lowering *l, const Expr *value, const Type *type) {
    if (is_simd_vector(type) || is_simd_vector(value->type))
        return convert_vector(l, value, type);
    if (is_long_double(type) || is_long_double(value->type))
        return convert_long_double(l, value, type);
    if (is_wide_integer(type) || is_wide_integer(value->type))
        return convert_wide_integer(l, value, type);
    return is_aggregate(real_type(type)) || is_aggregate(real_type(value->type)) ? NULL
                                                                                 : convert_complex(l, value, type);
}

const Expr *convert_value(Lowering *l, const Expr *value, const Type *type) {
    if (value->type == type || (!is_aggregate(type) && !is_aggregate(value->type)))
        return convert(value, type);
    const Expr *converted = convert_aggregate(l, value, type);
    if (converted)
        return converted;
    const Expr *unknown = new_local(l, "unknown", type, value->span);
    emit(l, NEW(Stmt, .kind = STMT_OPAQUE, .span = value->span, .target = unknown, .effect = EFFECT_NONE,
                .arguments = EXPRS(value), .reason = "this conversion is not supported in kernels"));
    return unknown;
}

static const Type *common_type(const Type *a, const Type *b) {
    if ((a->kind == TYPE_FLOAT) != (b->kind == TYPE_FLOAT))
        return a->kind == TYPE_FLOAT ? a : b;
    if (a->size != b->size)
        return a->size > b->size ? a : b;
    return a->is_signed || b == pointer_type() ? b : a;
}

/* A real operand has no imaginary part, not a zero one: that matters for infinities and signed zeros. */
static const Expr *complex_arithmetic(Lowering *l, Op op, const Expr *left, const Expr *right) {
    const Type *half = common_type(real_type(left->type), real_type(right->type)), *type = complex_type(half);
    bool left_real = !is_complex(left->type) && op != OP_DIVIDE && !is_comparison(op);
    bool right_real = !is_complex(right->type) && !is_comparison(op);
    left = convert_value(l, left, left_real ? half : type);
    right = convert_value(l, right, right_real ? half : type);
    bool scales = op == OP_MULTIPLY || op == OP_DIVIDE;
    if (scales && !left_real && !right_real)
        return call_library(l, format("kiln_op_%s_c%ld", op == OP_MULTIPLY ? "multiply" : "divide", 8 * half->size),
                            EXPRS(left, right), left->span);
    left = in_parts(l, left);
    right = in_parts(l, right);
    const Expr *re = binary(op, left_real ? left : member(left, 0), right_real ? right : member(right, 0)), *im = NULL;
    if (scales || (!left_real && !right_real))
        im = binary(op, left_real ? left : member(left, 1), right_real ? right : member(right, 1));
    else if (right_real)
        im = member(left, 1);
    else
        im = op == OP_ADD ? member(right, 1) : unary(OP_NEGATE, member(right, 1));
    return is_comparison(op) ? binary(op == OP_EQUAL ? OP_AND : OP_OR, re, im) : compose(type, EXPRS(re, im));
}

const Expr *arithmetic(Lowering *l, Op op, const Expr *left, const Expr *right) {
    if (is_simd_vector(left->type) || is_simd_vector(right->type))
        return vector_arithmetic(l, op, left, right);
    left = promote(left);
    right = promote(right);
    if (is_long_double(left->type) || is_long_double(right->type))
        return long_double_arithmetic(l, op, left, right);
    if (is_wide_integer(left->type) || is_wide_integer(right->type))
        return wide_arithmetic(l, op, left, right);
    if (is_complex(left->type) || is_complex(right->type))
        return complex_arithmetic(l, op, left, right);
    if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT)
        return binary(op, left, right);
    const Type *type = common_type(left->type, right->type);
    return binary(op, convert(left, type), convert(right, type));
}
