/* Instructions that go by the top bit of each lane of a mask, and tests of whole vectors. */
#include "front/x86.h"
#include "ir/bits.h"

#include <string.h>

static const Expr *top_bit(const Expr *mask, int64_t i) {
    return bits_at(mask, 8 * mask->type->element->size * (i + 1) - 1, 1);
}

static const Expr *is_set(const Expr *mask, int64_t i) { return convert(top_bit(mask, i), bool_type()); }

static const Expr *top_bits(const Expr *mask) {
    const Expr *bits = top_bit(mask, 0);
    for (int64_t i = 1; i < mask->type->length; i++)
        bits = binary(OP_BIT_OR, bits, binary(OP_SHIFT_LEFT, top_bit(mask, i), integer_constant(int32_type(), i)));
    return bits;
}

/* Whether `b` has a bit that `a` has too, or with `inverts`, that it lacks. */
static const Expr *meets(const Expr **operands, bool inverts, bool only_top_bits) {
    const Expr *any = zero_of(bool_type());
    for (int64_t i = 0; i < operands[0]->type->length; i++) {
        const Expr *a = only_top_bits ? top_bit(operands[0], i) : part(operands[0], i),
                   *b = only_top_bits ? top_bit(operands[1], i) : part(operands[1], i);
        any = binary(OP_OR, any, convert(binary(OP_BIT_AND, inverts ? unary(OP_COMPLEMENT, a) : a, b), bool_type()));
    }
    return any;
}

static const Expr *test(const Expr **operands, const char *name) {
    const char *flag = name + strlen("ptest");
    bool only_top_bits = *name == 'v';
    if (*flag != 'n')
        return unary(OP_NOT, meets(operands, *flag == 'c', only_top_bits));
    return binary(OP_AND, meets(operands, false, only_top_bits), meets(operands, true, only_top_bits));
}

static const Expr *lane_in_memory(const Expr *pointer, const Expr *index, int64_t scale, const Type *vector) {
    return deref(offset(pointer, index, scale), vector->element, align_at(vector->element->align, scale), NULL);
}

static const Expr *lane_at(const Expr *pointer, int64_t i, const Type *vector) {
    return lane_in_memory(pointer, integer_constant(int32_type(), i), vector->element->size, vector);
}

static const Expr *masked_store(Lowering *l, const Expr **operands) {
    const Expr *mask = snapshot(l, operands[1], "mask"), *values = snapshot(l, operands[2], "values");
    for (int64_t i = 0; i < values->type->length; i++)
        emit(l, if_else(is_set(mask, i), block_of(assign(lane_at(operands[0], i, values->type), part(values, i))),
                        (Block){0}));
    return zero_of(int32_type());
}

static const Expr *masked_lane(const Expr **operands, const char *name, int64_t i, const Type *type) {
    if (starts_with(name, "maskload"))
        return select_between(is_set(operands[1], i), lane_at(operands[0], i, type), zero_of(type->element));
    if (!starts_with(name, "gather"))
        return select_between(is_set(operands[2], i), part(operands[1], i), part(operands[0], i));
    if (i >= operands[2]->type->length)
        return zero_of(type->element);
    return select_between(is_set(operands[3], i),
                          lane_in_memory(operands[1], part(operands[2], i), operands[4]->integer, type),
                          part(operands[0], i));
}

const Expr *lower_x86_masked(Lowering *l, CXCursor cursor, const char *name, const Type *type) {
    if (is_among(name, "movmskps movmskpd pmovmskb"))
        return convert(top_bits(settled_arguments(l, cursor).items[0]), type);
    if (is_among(name, "ptestz ptestc ptestnzc") || starts_with(name, "vtest"))
        return convert(test(settled_arguments(l, cursor).items, name), type);
    if (is_among(name, "maskstoreps maskstorepd maskstored maskstoreq"))
        return masked_store(l, settled_arguments(l, cursor).items);
    if (equal(name, "lddqu"))
        return deref(lower_arguments(l, cursor).items[0], type, 1, NULL);
    if (!is_among(name, "blendvps blendvpd pblendvb maskloadps maskloadpd maskloadd maskloadq") &&
        !starts_with(name, "gatherd_") && !starts_with(name, "gatherq_"))
        return NULL;
    const Expr **operands = settled_arguments(l, cursor).items;
    ExprList lanes = {0};
    for (int64_t i = 0; i < type->length; i++)
        PUSH(lanes, masked_lane(operands, name, i, type));
    return compose(type, lanes);
}
