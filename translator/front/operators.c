/* Unary, binary and assignment operators. */
#include "front/lower.h"
#include "ir/walk.h"

static const struct {
    Op op;
    enum CXBinaryOperatorKind plain, assigning;
} binary_operators[] = {
    {OP_MULTIPLY, CXBinaryOperator_Mul, CXBinaryOperator_MulAssign},
    {OP_DIVIDE, CXBinaryOperator_Div, CXBinaryOperator_DivAssign},
    {OP_REMAINDER, CXBinaryOperator_Rem, CXBinaryOperator_RemAssign},
    {OP_ADD, CXBinaryOperator_Add, CXBinaryOperator_AddAssign},
    {OP_SUBTRACT, CXBinaryOperator_Sub, CXBinaryOperator_SubAssign},
    {OP_SHIFT_LEFT, CXBinaryOperator_Shl, CXBinaryOperator_ShlAssign},
    {OP_SHIFT_RIGHT, CXBinaryOperator_Shr, CXBinaryOperator_ShrAssign},
    {OP_BIT_AND, CXBinaryOperator_And, CXBinaryOperator_AndAssign},
    {OP_BIT_XOR, CXBinaryOperator_Xor, CXBinaryOperator_XorAssign},
    {OP_BIT_OR, CXBinaryOperator_Or, CXBinaryOperator_OrAssign},
    {OP_LESS, CXBinaryOperator_LT, CXBinaryOperator_Invalid},
    {OP_GREATER, CXBinaryOperator_GT, CXBinaryOperator_Invalid},
    {OP_LESS_EQUAL, CXBinaryOperator_LE, CXBinaryOperator_Invalid},
    {OP_GREATER_EQUAL, CXBinaryOperator_GE, CXBinaryOperator_Invalid},
    {OP_EQUAL, CXBinaryOperator_EQ, CXBinaryOperator_Invalid},
    {OP_NOT_EQUAL, CXBinaryOperator_NE, CXBinaryOperator_Invalid},
};

static Op op_for(enum CXBinaryOperatorKind kind) {
    int i = 0;
    while (i < COUNT_OF(binary_operators) - 1 && binary_operators[i].plain != kind &&
           binary_operators[i].assigning != kind)
        i++;
    return binary_operators[i].op;
}

static const Expr *pointer_difference(Lowering *l, CXCursor cursor, const Expr *left, const Expr *right) {
    const Expr *size = size_in_bytes(l, cursor, pointee_of(type_of_cursor(cursor)));
    if (!size)
        return convert(unsupported(l, cursor, "the size of what this points to cannot be worked out"), int64_type());
    const Expr *bytes = binary(OP_SUBTRACT, convert(left, int64_type()), convert(right, int64_type()));
    return is_constant(size, 1) ? bytes : binary(OP_DIVIDE, bytes, size);
}

static const Expr *apply(Lowering *l, Op op, const CXCursor sides[2], const Expr *left, const Expr *right) {
    bool left_points = left->type == pointer_type(), right_points = right->type == pointer_type();
    if (is_comparison(op) || (!left_points && !right_points))
        return arithmetic(l, op, left, right);
    if (left_points && right_points)
        return pointer_difference(l, sides[0], left, right);
    if (right_points)
        return advance_pointer(l, sides[1], right, left);
    return advance_pointer(l, sides[0], left, op == OP_ADD ? right : unary(OP_NEGATE, convert(right, int64_type())));
}

/* A compound literal is an object too, but most are only read. */
static const Expr *lower_writable(Lowering *l, CXCursor cursor) {
    const Expr *place = lower_place(l, cursor);
    return place->kind == EXPR_DEREF || root_variable(place) ? place : snapshot(l, place, "literal");
}

static const Expr *store(Lowering *l, const Expr *place, const Expr *value, bool value_is_used) {
    value = convert_value(l, value, place->type);
    if (value_is_used)
        value = snapshot(l, value, "stored");
    emit(l, assign(place, value));
    return value;
}

static const Expr *lower_step(Lowering *l, CXCursor target, Op op, bool gives_old_value, bool value_is_used) {
    const Expr *place = lower_writable(l, target);
    const Expr *old = gives_old_value && value_is_used ? snapshot(l, place, "old") : place;
    const Expr *next = apply(l, op, (CXCursor[]){target, target}, place, integer_constant(int32_type(), 1));
    next = store(l, place, next, value_is_used && !gives_old_value);
    return gives_old_value ? old : next;
}

static const Expr *negate(Lowering *l, const Expr *value, bool conjugate_only) {
    if (!is_complex(value->type))
        return unary(conjugate_only ? OP_COMPLEMENT : OP_NEGATE, promote(value));
    value = value->kind == EXPR_COMPOSE ? value : snapshot(l, value, "z");
    const Expr *re = conjugate_only ? member(value, 0) : unary(OP_NEGATE, member(value, 0));
    return compose(value->type, EXPRS(re, unary(OP_NEGATE, member(value, 1))));
}

const Expr *lower_unary(Lowering *l, CXCursor cursor, bool value_is_used) {
    CXCursor inner = last_operand(cursor);
    switch (clang_getCursorUnaryOperatorKind(cursor)) {
    case CXUnaryOperator_PostInc: return lower_step(l, inner, OP_ADD, true, value_is_used);
    case CXUnaryOperator_PostDec: return lower_step(l, inner, OP_SUBTRACT, true, value_is_used);
    case CXUnaryOperator_PreInc: return lower_step(l, inner, OP_ADD, false, value_is_used);
    case CXUnaryOperator_PreDec: return lower_step(l, inner, OP_SUBTRACT, false, value_is_used);
    case CXUnaryOperator_AddrOf: return address_of(lower_writable(l, inner));
    case CXUnaryOperator_Plus: return promote(lower_value(l, inner));
    case CXUnaryOperator_Minus: return negate(l, lower_value(l, inner), false);
    case CXUnaryOperator_Not: return negate(l, lower_value(l, inner), true);
    case CXUnaryOperator_LNot: return unary(OP_NOT, lower_condition(l, inner));
    case CXUnaryOperator_Extension: return lower_value(l, inner);
    default: return unsupported(l, cursor, "this operator is not supported in kernels");
    }
}

static const Expr *lower_logical(Lowering *l, Op op, CXCursor left_cursor, CXCursor right_cursor) {
    const Expr *left = lower_condition(l, left_cursor);
    Block effects = {0}, *out = l->out;
    l->out = &effects;
    const Expr *right = lower_condition(l, right_cursor);
    l->out = out;
    if (!effects.count)
        return binary(op, left, right);
    const Expr *result = new_local(l, op == OP_AND ? "both" : "either", bool_type(), left->span);
    emit(l, assign(result, left));
    PUSH(effects, assign(result, right));
    emit(l, if_else(op == OP_AND ? result : unary(OP_NOT, result), effects, (Block){0}));
    return result;
}

const Expr *lower_binary(Lowering *l, CXCursor cursor, bool value_is_used) {
    const CXCursor *sides = operands_of(cursor).items;
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
    if (kind == CXBinaryOperator_Comma) {
        lower_effects(l, sides[0]);
        if (value_is_used)
            return lower_value(l, sides[1]);
        lower_effects(l, sides[1]);
        return zero_of(int32_type());
    }
    if (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr)
        return lower_logical(l, kind == CXBinaryOperator_LAnd ? OP_AND : OP_OR, sides[0], sides[1]);
    for (int i = 0; i < 2; i++)
        if (why_not_computable(type_of_cursor(sides[i])))
            return unsupported(l, cursor, "%s", why_not_computable(type_of_cursor(sides[i])));
    bool assigns = kind == CXBinaryOperator_Assign || cursor.kind == CXCursor_CompoundAssignOperator;
    const Expr *left = assigns ? lower_writable(l, sides[0]) : lower_value(l, sides[0]);
    const Expr *value = lower_value(l, sides[1]);
    if (kind != CXBinaryOperator_Assign)
        value = apply(l, op_for(kind), sides, left, value);
    return assigns ? store(l, left, value, value_is_used) : value;
}
