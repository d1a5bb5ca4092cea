/* __int128, as a pair of words. devlib does what takes a carry, on the unsigned type. */
#include "front/lower.h"

static const Type *word(void) { return integer_type(8, false); }

const Type *wide_integer_type(bool is_signed) { return word_pair_type(is_signed ? "kiln_int128" : "kiln_uint128"); }

static bool is_signed_wide(const Type *type) { return type->kind == TYPE_RECORD && equal(type->name, "kiln_int128"); }

bool is_wide_integer(const Type *type) {
    return is_signed_wide(type) || (type->kind == TYPE_RECORD && equal(type->name, "kiln_uint128"));
}

static const Expr *wide_call(Lowering *l, const char *name, bool is_signed, ExprList arguments) {
    return call_library(l, format("kiln_op_%s_%s128", name, is_signed ? "i" : "u"), arguments,
                        arguments.items[0]->span);
}

static const Expr *widen(Lowering *l, const Expr *value, const Type *type) {
    if (value->type->kind == TYPE_FLOAT)
        return convert_value(l, wide_call(l, "from_double", true, EXPRS(value)), type);
    value = settled(l, value);
    const Expr *sign = binary(OP_SHIFT_RIGHT, convert(value, int64_type()), integer_constant(int32_type(), 63));
    return compose(type,
                   EXPRS(convert(value, word()), value->type->is_signed ? convert(sign, word()) : zero_of(word())));
}

const Expr *convert_wide_integer(Lowering *l, const Expr *value, const Type *type) {
    if (!is_wide_integer(value->type))
        return is_aggregate(value->type) ? NULL : widen(l, value, type);
    if (type->kind == TYPE_FLOAT)
        return convert(
            wide_call(l, type->size == 8 ? "to_double" : "to_float", is_signed_wide(value->type), EXPRS(value)), type);
    if (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER)
        return convert(member(value, 0), type);
    value = in_parts(l, value);
    if (type->kind == TYPE_BOOL)
        return convert(binary(OP_BIT_OR, member(value, 0), member(value, 1)), type);
    return is_wide_integer(type) ? compose(type, EXPRS(member(value, 0), member(value, 1))) : NULL;
}

static const Expr *by_halves(Lowering *l, Op op, const Expr *left, const Expr *right) {
    left = in_parts(l, left);
    right = in_parts(l, right);
    const Expr *low = binary(op, member(left, 0), member(right, 0)),
               *high = binary(op, member(left, 1), member(right, 1));
    return is_comparison(op) ? binary(op == OP_EQUAL ? OP_AND : OP_OR, low, high)
                             : compose(left->type, EXPRS(low, high));
}

static const Expr *compute(Lowering *l, Op op, const Expr *left, const Expr *right) {
    bool is_signed = is_signed_wide(left->type);
    switch (op) {
    case OP_ADD: return wide_call(l, "add", false, EXPRS(left, right));
    case OP_SUBTRACT: return wide_call(l, "subtract", false, EXPRS(left, right));
    case OP_MULTIPLY: return wide_call(l, "multiply", false, EXPRS(left, right));
    case OP_DIVIDE: return wide_call(l, "divide", is_signed, EXPRS(left, right));
    case OP_REMAINDER: return wide_call(l, "remainder", is_signed, EXPRS(left, right));
    case OP_SHIFT_LEFT: return wide_call(l, "shift_left", false, EXPRS(left, right));
    case OP_SHIFT_RIGHT: return wide_call(l, "shift_right", is_signed, EXPRS(left, right));
    case OP_LESS: return wide_call(l, "less", is_signed, EXPRS(left, right));
    case OP_GREATER: return compute(l, OP_LESS, right, left);
    case OP_LESS_EQUAL: return unary(OP_NOT, compute(l, OP_LESS, right, left));
    case OP_GREATER_EQUAL: return unary(OP_NOT, compute(l, OP_LESS, left, right));
    default: return by_halves(l, op, left, right);
    }
}

const Expr *wide_arithmetic(Lowering *l, Op op, const Expr *left, const Expr *right) {
    const Type *type =
        is_wide_integer(left->type) && right->type != wide_integer_type(false) ? left->type : right->type;
    if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) {
        right = convert_value(l, right, int32_type());
        return is_wide_integer(left->type) ? convert_value(l, compute(l, op, left, right), left->type)
                                           : binary(op, left, right);
    }
    if (left->type->kind == TYPE_FLOAT || right->type->kind == TYPE_FLOAT)
        type = left->type->kind == TYPE_FLOAT ? left->type : right->type;
    if (left->type == pointer_type() || right->type == pointer_type())
        type = pointer_type();
    if (is_complex(left->type) || is_complex(right->type))
        type = is_complex(left->type) ? left->type : right->type;
    left = convert_value(l, left, type);
    right = convert_value(l, right, type);
    if (!is_wide_integer(type))
        return arithmetic(l, op, left, right);
    const Expr *value = compute(l, op, left, right);
    return is_comparison(op) ? value : convert_value(l, value, type);
}
