/* Instructions that only move lanes. Their immediates are constants, so most leave no trace in a kernel. */
#include "front/x86.h"

typedef struct {
    const Expr *a, *b;
    int64_t immediate;
    int64_t length, block; /* in lanes: of the result, and of each 16 bytes */
} Shuffle;

static int64_t block_start(const Shuffle *s, int64_t i) { return i - i % s->block; }

/* Two bits choose among four lanes, or one between two. */
static int64_t chosen_in_block(const Shuffle *s, int64_t i) {
    return block_start(s, i) + (s->block == 2 ? s->immediate >> i & 1 : s->immediate >> 2 * (i % 4) & 3);
}

static const Expr *zero_lane(const Shuffle *s) { return zero_of(s->a->type->element); }

static const Expr *from_both(const Shuffle *s, int64_t i) {
    return part(i % s->block < s->block / 2 ? s->a : s->b, chosen_in_block(s, i));
}

static const Expr *within_blocks(const Shuffle *s, int64_t i) { return part(s->a, chosen_in_block(s, i)); }

static const Expr *among_four(const Shuffle *s, int64_t i) {
    return part(s->a, i - i % 4 + (s->immediate >> 2 * (i % 4) & 3));
}

static const Expr *low_four(const Shuffle *s, int64_t i) { return i % 8 < 4 ? among_four(s, i) : part(s->a, i); }

static const Expr *high_four(const Shuffle *s, int64_t i) { return i % 8 < 4 ? part(s->a, i) : among_four(s, i); }

static const Expr *blend(const Shuffle *s, int64_t i) { return part(s->immediate >> i % 8 & 1 ? s->b : s->a, i); }

static const Expr *among_blocks(const Shuffle *s, int64_t i) {
    int64_t choice = s->immediate >> 4 * (i / s->block);
    return choice & 8 ? zero_lane(s) : part(choice & 2 ? s->b : s->a, (choice & 1) * s->block + i % s->block);
}

static const Expr *extract_block(const Shuffle *s, int64_t i) { return part(s->a, (s->immediate & 1) * s->block + i); }

static const Expr *insert_block(const Shuffle *s, int64_t i) {
    return i / s->block == (s->immediate & 1) ? part(s->b, i % s->block) : part(s->a, i);
}

static const Expr *insert_lane(const Shuffle *s, int64_t i) {
    if (s->immediate >> i & 1)
        return zero_lane(s);
    return i == (s->immediate >> 4 & 3) ? part(s->b, s->immediate >> 6 & 3) : part(s->a, i);
}

static const Expr *insert_scalar(const Shuffle *s, int64_t i) {
    return i == s->immediate % s->length ? convert(s->b, s->a->type->element) : part(s->a, i);
}

static const Expr *along_block(const Shuffle *s, const Expr *source, int64_t i, int64_t distance) {
    return i % s->block + distance >= 0 && i % s->block + distance < s->block ? part(source, i + distance)
                                                                              : zero_lane(s);
}

static const Expr *bytes_up(const Shuffle *s, int64_t i) { return along_block(s, s->a, i, -s->immediate); }

static const Expr *bytes_down(const Shuffle *s, int64_t i) { return along_block(s, s->a, i, s->immediate); }

static const Expr *align_bytes(const Shuffle *s, int64_t i) {
    return i % s->block + s->immediate < s->block ? along_block(s, s->b, i, s->immediate)
                                                  : along_block(s, s->a, i, s->immediate - s->block);
}

static const Expr *by_control(const Shuffle *s, int64_t i, int64_t count, int64_t unused_bits) {
    const Expr *control =
        binary(OP_SHIFT_RIGHT, convert(part(s->b, i), int32_type()), integer_constant(int32_type(), unused_bits));
    const Expr *within = binary(OP_BIT_AND, control, integer_constant(int32_type(), count - 1));
    return element(s->a, binary(OP_ADD, within, integer_constant(int32_type(), i - i % count)));
}

static const Expr *by_control_in_block(const Shuffle *s, int64_t i) {
    return by_control(s, i, s->block, s->block == 2);
}

static const Expr *by_control_across(const Shuffle *s, int64_t i) { return by_control(s, i, s->length, 0); }

static const Expr *by_control_or_zero(const Shuffle *s, int64_t i) {
    const Expr *is_cleared = binary(OP_LESS, promote(part(s->b, i)), zero_of(int32_type()));
    return select_between(is_cleared, zero_lane(s), by_control_in_block(s, i));
}

static const struct {
    const char *names;
    const Expr *(*lane)(const Shuffle *s, int64_t i);
} shuffles[] = {
    {"shufps shufpd", from_both},
    {"pshufd vpermilps vpermilpd", within_blocks},
    {"pshufw permdf permdi", among_four},
    {"pshuflw", low_four},
    {"pshufhw", high_four},
    {"blendps blendpd pblendw pblendd", blend},
    {"vperm2f128_ps vperm2f128_pd vperm2f128_si permti", among_blocks},
    {"vextractf128_ps vextractf128_pd vextractf128_si extract128i", extract_block},
    {"vinsertf128_ps vinsertf128_pd vinsertf128_si insert128i", insert_block},
    {"insertps", insert_lane},
    {"vec_set", insert_scalar},
    {"pslldqi128_byteshift pslldqi256_byteshift", bytes_up},
    {"psrldqi128_byteshift psrldqi256_byteshift", bytes_down},
    {"palignr", align_bytes},
    {"vpermilvarps vpermilvarpd", by_control_in_block},
    {"permvarsf permvarsi", by_control_across},
    {"pshufb", by_control_or_zero},
};

static const Expr *shuffled(Lowering *l, ExprList operands, int row, const Type *type) {
    Shuffle s = {operands.items[0], operands.items[1], LAST(operands)->integer & 0xff, type->length,
                 lanes_in_block(type)};
    if (s.a->type != type && s.a->type->size == type->size)
        s.a = reinterpret(l, s.a, type);
    if (s.a->kind == EXPR_COMPOSE && is_simd_vector(LAST(operands)->type)) /* it will be indexed */
        s.a = snapshot(l, s.a, "lanes");
    ExprList lanes = {0};
    for (int64_t i = 0; i < type->length; i++)
        PUSH(lanes, shuffles[row].lane(&s, i));
    return compose(type, lanes);
}

const Expr *lower_x86_shuffle(Lowering *l, CXCursor cursor, const char *name, const Type *type) {
    if (starts_with(name, "vec_ext_")) {
        const Expr **operands = settled_arguments(l, cursor).items;
        return convert(part(operands[0], operands[1]->integer % operands[0]->type->length), type);
    }
    const Type *lanes = ends_with(name, "_byteshift") ? array_type(integer_type(1, true), type->size) : type;
    for (int row = 0; row < COUNT_OF(shuffles); row++)
        if (is_among(starts_with(name, "vec_set_") ? "vec_set" : name, shuffles[row].names))
            return reinterpret(l, shuffled(l, settled_arguments(l, cursor), row, lanes), type);
    return NULL;
}
