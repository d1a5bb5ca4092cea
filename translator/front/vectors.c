/* The compiler's vector types. A vector is an array that stays a value, and its operations work lane by lane. */
#include "front/lower.h"
#include "ir/bits.h"

bool is_simd_vector(const Type *type) { return type->kind == TYPE_ARRAY; }

const Expr *reinterpret(Lowering *l, const Expr *value, const Type *type) {
    return value->type == type ? value : value_at(settled(l, value), 0, type);
}

static const Expr *splat(Lowering *l, const Expr *scalar, const Type *type) {
    scalar = settled(l, convert_value(l, scalar, type->element));
    ExprList lanes = {0};
    while (lanes.count < type->length)
        PUSH(lanes, scalar);
    return compose(type, lanes);
}

const Expr *convert_vector(Lowering *l, const Expr *value, const Type *type) {
    if (value->type->size == type->size)
        return reinterpret(l, value, type);
    return is_simd_vector(type) && !is_aggregate(value->type) ? splat(l, value, type) : NULL;
}

static const Expr *as_lanes(Lowering *l, const Expr *value, const Type *type) {
    if (!is_simd_vector(value->type))
        return splat(l, value, type);
    return in_parts(l, value);
}

const Expr *vector_arithmetic(Lowering *l, Op op, const Expr *left, const Expr *right) {
    const Type *type = is_simd_vector(left->type) ? left->type : right->type;
    left = as_lanes(l, left, type);
    right = as_lanes(l, right->type->size == type->size ? reinterpret(l, right, type) : right, type);
    const Type *lane = is_comparison(op) ? integer_type(type->element->size, true) : type->element;
    ExprList lanes = {0};
    for (int64_t i = 0; i < type->length; i++) {
        const Expr *value = arithmetic(l, op, part(left, i), part(right, i));
        PUSH(lanes, is_comparison(op) ? select_between(value, integer_constant(lane, -1), zero_of(lane))
                                      : convert(value, lane));
    }
    return compose(array_type(lane, type->length), lanes);
}

const Expr *vector_unary(Lowering *l, Op op, const Expr *value) {
    value = as_lanes(l, value, value->type);
    ExprList lanes = {0};
    for (int64_t i = 0; i < value->type->length; i++)
        PUSH(lanes, convert(unary(op, promote(part(value, i))), value->type->element));
    return compose(value->type, lanes);
}

const Expr *convert_lanes(Lowering *l, const Expr *value, const Type *type) {
    value = as_lanes(l, value, value->type);
    ExprList lanes = {0};
    for (int64_t i = 0; i < type->length; i++)
        PUSH(lanes, convert(part(value, i), type->element));
    return compose(type, lanes);
}

static const Expr *shuffle_by_mask(const Expr *source, const Expr *mask) {
    ExprList lanes = {0};
    const Expr *last = integer_constant(int32_type(), source->type->length - 1);
    for (int64_t i = 0; i < mask->type->length; i++)
        PUSH(lanes, element(source, binary(OP_BIT_AND, convert(part(mask, i), int32_type()), last)));
    return compose(source->type, lanes);
}

const Expr *lower_shuffle(Lowering *l, CXCursor cursor) {
    CursorList operands = operands_of(cursor);
    const Expr *first = snapshot(l, lower_value(l, operands.items[0]), "first"),
               *second = settled(l, lower_value(l, operands.items[1]));
    if (operands.count == 2)
        return shuffle_by_mask(first, second);
    ExprList lanes = {0};
    int64_t length = first->type->length;
    for (int i = 2; i < operands.count; i++) {
        int64_t index = evaluate_constant(operands.items[i], int64_type())->integer;
        PUSH(lanes, index < 0        ? zero_of(first->type->element)
                    : index < length ? part(first, index)
                                     : part(second, index - length));
    }
    return compose(value_type(l->front, type_of_cursor(cursor)), lanes);
}
