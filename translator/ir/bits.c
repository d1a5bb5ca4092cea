#include "ir/bits.h"

#include "ir/build.h"

#include <math.h>
#include <string.h>

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

static int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }

static const Type *word_for(int64_t width) { return integer_type(width > 32 ? 8 : 4, false); }

static const Expr *mask_of(const Type *word, int64_t bit, int64_t width) {
    return integer_constant(word, (int64_t)(~(uint64_t)0 >> (64 - width) << bit));
}

static const Expr *shift(Op op, const Expr *word, int64_t count) {
    return count > 0 ? binary(op, word, integer_constant(int32_type(), count)) : word;
}

static const Expr *either_bits(const Expr *a, const Expr *b) {
    return is_constant(a, 0) ? b : is_constant(b, 0) ? a : binary(OP_BIT_OR, a, b);
}

static const Expr *scalar_bits(const Expr *scalar) {
    const Type *bits = integer_type(scalar->type->size, false);
    if (scalar->kind == EXPR_BITCAST && operand(scalar, 0)->type->kind == TYPE_INTEGER)
        return convert(operand(scalar, 0), bits);
    if (scalar->kind != EXPR_CONSTANT || scalar->type->kind != TYPE_FLOAT)
        return bitcast(scalar, bits);
    int64_t pattern = 0;
    float single = (float)scalar->real;
    memcpy(&pattern, bits->size == 8 ? (const void *)&scalar->real : &single, (size_t)bits->size);
    return integer_constant(bits, pattern);
}

static const Expr *scalar_from_bits(const Expr *word, const Type *type) {
    const Expr *bits = convert(word, integer_type(type->size, false));
    if (bits->kind == EXPR_BITCAST && operand(bits, 0)->type == type)
        return operand(bits, 0);
    if (bits->kind != EXPR_CONSTANT || type->kind != TYPE_FLOAT || is_half(type))
        return bitcast(bits, type);
    double real = 0;
    float single = 0;
    memcpy(&real, &bits->integer, sizeof real);
    memcpy(&single, &bits->integer, sizeof single);
    real = type->size == 8 ? real : single;
    /* A constant would lose a NaN's payload, and a driver may flush a subnormal one. */
    bool is_plain = real == 0 || (type->size == 8 ? isnormal(real) : isnormal(single));
    return is_plain ? real_constant(type, real) : bitcast(bits, type);
}

typedef struct {
    int64_t first, end;
} Parts;

/* The parts of an aggregate that hold any of these bits. */
static Parts parts_holding(const Type *type, int64_t bit, int64_t width) {
    if (type->kind == TYPE_ARRAY) {
        int64_t step = most(8 * type->element->size, 1);
        return (Parts){most(bit, 0) / step, least(type->length, (bit + width + step - 1) / step)};
    }
    Parts parts = {0, 0};
    FOR_EACH (field, type->fields) {
        parts.first += 8 * (field.offset + field.type->size) <= bit;
        parts.end += 8 * field.offset < bit + width;
    }
    return parts;
}

/* Here `bit` may be negative, and the bits may reach past the end. */
static const Expr *gather_bits(const Expr *whole, int64_t bit, int width) {
    const Type *word = word_for(width);
    if (!is_aggregate(whole->type)) {
        const Expr *bits = convert(scalar_bits(whole), word_for(8 * whole->type->size));
        return shift(OP_SHIFT_LEFT, convert(shift(OP_SHIFT_RIGHT, bits, bit), word), -bit);
    }
    const Expr *bits = zero_of(word);
    Parts parts = parts_holding(whole->type, bit, width);
    for (int64_t i = parts.first; i < parts.end; i++)
        bits = either_bits(bits, gather_bits(part(whole, i), bit - 8 * part_of(whole->type, i).offset, width));
    return bits;
}

const Expr *bits_at(const Expr *whole, int64_t bit, int width) {
    const Expr *bits = gather_bits(whole, bit, width);
    return width == 8 * bits->type->size ? bits : binary(OP_BIT_AND, bits, mask_of(bits->type, 0, width));
}

const Expr *value_at(const Expr *whole, int64_t byte, const Type *type) {
    if (whole->type == type && byte == 0)
        return whole;
    Parts parts = parts_holding(whole->type, 8 * byte, 8 * type->size);
    if (parts.end == parts.first + 1) {
        Field only = part_of(whole->type, parts.first);
        if (only.offset <= byte && byte + type->size <= only.offset + only.type->size)
            return value_at(part(whole, parts.first), byte - only.offset, type);
    }
    if (!is_aggregate(type)) {
        bool is_same_size = !is_aggregate(whole->type) && whole->type->size == type->size;
        return scalar_from_bits(is_same_size ? scalar_bits(whole) : gather_bits(whole, 8 * byte, 8 * (int)type->size),
                                type);
    }
    ExprList values = {0};
    for (int64_t i = 0; i < part_count(type); i++)
        PUSH(values, value_at(whole, byte + part_of(type, i).offset, part_of(type, i).type));
    return compose(type, values);
}

static bool covers(const Type *type, int64_t bit, int64_t width) {
    return bit <= 0 && bit + width >= 8 * type->size && bit % 8 == 0;
}

static const Expr *scalar_with_bits(const Expr *scalar, int64_t bit, int64_t width, const Expr *source) {
    int64_t size = 8 * scalar->type->size, low = most(bit, 0), count = least(bit + width, size) - low;
    const Type *word = word_for(size);
    const Expr *bits = shift(OP_SHIFT_LEFT, convert(bits_at(source, low - bit, (int)count), word), low);
    if (count < size)
        bits = either_bits(
            binary(OP_BIT_AND, convert(scalar_bits(scalar), word), unary(OP_COMPLEMENT, mask_of(word, low, count))),
            bits);
    return scalar_from_bits(bits, scalar->type);
}

const Expr *with_bits(const Expr *whole, int64_t bit, int64_t width, const Expr *source) {
    if (covers(whole->type, bit, width))
        return value_at(source, -bit / 8, whole->type);
    if (!is_aggregate(whole->type))
        return scalar_with_bits(whole, bit, width, source);
    Parts changed = parts_holding(whole->type, bit, width);
    int64_t count = whole->kind == EXPR_COMPOSE ? most(whole->operands.count, changed.end) : part_count(whole->type);
    ExprList values = {0};
    for (int64_t i = 0; i < count; i++)
        PUSH(values, i < changed.first || i >= changed.end
                         ? part(whole, i)
                         : with_bits(part(whole, i), bit - 8 * part_of(whole->type, i).offset, width, source));
    return compose(whole->type, values);
}

static void add_stores(Block *out, const Expr *place, int64_t bit, int64_t width, const Expr *source) {
    if (!is_aggregate(place->type) || covers(place->type, bit, width)) {
        PUSH(*out, assign(place, with_bits(place, bit, width, source)));
        return;
    }
    Parts parts = parts_holding(place->type, bit, width);
    for (int64_t i = parts.first; i < parts.end; i++)
        add_stores(out, part(place, i), bit - 8 * part_of(place->type, i).offset, width, source);
}

/* The same place, whatever is stored from here on. */
static const Expr *pinned(Block *out, const Expr *place) {
    if (place->kind == EXPR_DEREF)
        return with_operands(place, EXPRS(define_temporary(out, "address", operand(place, 0))));
    if (place->kind == EXPR_VARIABLE)
        return place;
    const Expr *whole = pinned(out, operand(place, 0));
    if (place->kind == EXPR_MEMBER)
        return member(whole, (int)place->integer);
    const Expr *index = operand(place, 1);
    return element(whole, index->kind == EXPR_CONSTANT ? index : define_temporary(out, "index", index));
}

void store_bits(Block *out, const Expr *place, int64_t bit, int64_t width, const Expr *source) {
    Block stores = {0};
    add_stores(&stores, place, bit, width, source);
    bool repeats_source =
        stores.count > 1 || (stores.count && stores.items[0]->value != source &&
                             (is_aggregate(source->type) || is_aggregate(stores.items[0]->target->type)));
    if (!repeats_source) {
        append_block(out, stores);
        return;
    }
    if (source->kind != EXPR_CONSTANT)
        source = define_temporary(out, "bits", source);
    add_stores(out, stores.count > 1 ? pinned(out, place) : place, bit, width, source);
}

bool keeps_all_bits(const Type *type, int64_t byte, int64_t size) {
    if (!is_aggregate(type))
        return type != bool_type();
    int64_t at_byte = most(byte, 0);
    Parts parts = parts_holding(type, 8 * byte, 8 * size);
    for (int64_t i = parts.first; i < parts.end; i++) {
        Field field = part_of(type, i);
        if (field.offset > at_byte || !keeps_all_bits(field.type, byte - field.offset, size))
            return false;
        at_byte = field.offset + field.type->size;
    }
    return at_byte >= least(byte + size, type->size);
}
