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
    return advance_pointer(l, sides[0], left,
                           op == OP_ADD ? right : unary(OP_NEGATE, convert_value(l, right, int64_type())));
}

typedef struct {
    Op op;
    CXCursor sides[2];
    const Expr *right;
} Update;

static const Expr *updated(Lowering *l, const Expr *old, const void *context) {
    const Update *update = context;
    return apply(l, update->op, update->sides, old, update->right);
}

static const Expr *lower_update(Lowering *l, Lvalue object, Update update, bool gives_old_value, bool value_is_used) {
    if (object.is_atomic) {
        update.right = snapshot(l, update.right, "operand");
        const Expr *old = update_atomic_object(l, object.place, update.op, update.right, updated, &update);
        return gives_old_value ? old : convert_value(l, updated(l, old, &update), object.type);
    }
    const Expr *current = read_lvalue(l, object);
    const Expr *old = gives_old_value && value_is_used ? snapshot(l, current, "old") : current;
    const Expr *next =
        write_lvalue(l, object, updated(l, as_operand(object, current), &update), value_is_used && !gives_old_value);
    return gives_old_value ? old : next;
}

static const Expr *lower_step(Lowering *l, CXCursor target, Op op, bool gives_old_value, bool value_is_used) {
    Update update = {op, {target, target}, integer_constant(int32_type(), 1)};
    return lower_update(l, lower_lvalue(l, target), update, gives_old_value, value_is_used);
}

static const Expr *negate(Lowering *l, const Expr *value, Op op) {
    if (is_simd_vector(value->type))
        return vector_unary(l, op, value);
    if (is_long_double(value->type))
        return negate_long_double(l, value);
    if (is_wide_integer(value->type))
        return arithmetic(l, OP_SUBTRACT, integer_constant(int32_type(), op == OP_NEGATE ? 0 : -1), value);
    if (!is_complex(value->type))
        return unary(op, promote(value));
    value = value->kind == EXPR_COMPOSE ? value : snapshot(l, value, "z");
    const Expr *re = op == OP_COMPLEMENT ? member(value, 0) : unary(OP_NEGATE, member(value, 0));
    return compose(value->type, EXPRS(re, unary(OP_NEGATE, member(value, 1))));
}

static const Expr *lower_address(Lowering *l, CXCursor inner) {
    if (is_function(type_of_cursor(inner)) && clang_getCursorReferenced(bare(inner)).kind != CXCursor_ParmDecl)
        return lower_value(l, inner);
    return address_of(addressable(l, lower_place(l, inner)));
}

const Expr *lower_unary(Lowering *l, CXCursor cursor, bool value_is_used) {
    CXCursor inner = last_operand(cursor);
    switch (clang_getCursorUnaryOperatorKind(cursor)) {
    case CXUnaryOperator_PostInc: return lower_step(l, inner, OP_ADD, true, value_is_used);
    case CXUnaryOperator_PostDec: return lower_step(l, inner, OP_SUBTRACT, true, value_is_used);
    case CXUnaryOperator_PreInc: return lower_step(l, inner, OP_ADD, false, value_is_used);
    case CXUnaryOperator_PreDec: return lower_step(l, inner, OP_SUBTRACT, false, value_is_used);
    case CXUnaryOperator_AddrOf: return lower_address(l, inner);
    case CXUnaryOperator_Plus: return promote(lower_value(l, inner));
    case CXUnaryOperator_Minus: return negate(l, lower_value(l, inner), OP_NEGATE);
    case CXUnaryOperator_Not: return negate(l, lower_value(l, inner), OP_COMPLEMENT);
    case CXUnaryOperator_LNot: return unary(OP_NOT, lower_condition(l, inner));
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

/* As in `verbose && printf(...)`. */
static const Expr *lower_guarded(Lowering *l, Op op, const CXCursor sides[2]) {
    const Expr *left = lower_condition(l, sides[0]);
    Block effects = {0}, *out = l->out;
    l->out = &effects;
    lower_effects(l, sides[1]);
    l->out = out;
    emit(l, if_else(op == OP_AND ? left : unary(OP_NOT, left), effects, (Block){0}));
    return zero_of(int32_type());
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
    if (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr) {
        Op op = kind == CXBinaryOperator_LAnd ? OP_AND : OP_OR;
        return value_is_used ? lower_logical(l, op, sides[0], sides[1]) : lower_guarded(l, op, sides);
    }
    for (int i = 0; i < 2; i++)
        if (why_not_computable(type_of_cursor(sides[i])))
            return unsupported(l, cursor, "%s", why_not_computable(type_of_cursor(sides[i])));
    if (kind != CXBinaryOperator_Assign && cursor.kind != CXCursor_CompoundAssignOperator) {
        const Expr *left = lower_value(l, sides[0]);
        return apply(l, op_for(kind), sides, left, lower_value(l, sides[1]));
    }
    Lvalue object = lower_lvalue(l, sides[0]);
    const Expr *value = lower_value(l, sides[1]);
    return kind == CXBinaryOperator_Assign
               ? write_lvalue(l, object, value, value_is_used)
               : lower_update(l, object, (Update){op_for(kind), {sides[0], sides[1]}, value}, false, value_is_used);
}
