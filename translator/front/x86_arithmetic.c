/* Instructions that apply one function of devlib's x86_*.c across their lanes. */
#include "front/x86.h"

typedef enum {
    EACH,        /* of each lane; narrower integer lanes come packed in the result's */
    ALTERNATING, /* and of whether it is odd */
    LOWEST,      /* of lane 0; the others are the first operand's */
    PAIRS,       /* of neighbours, in the first operand and then in the second */
    PACKED,      /* of the first operand's lanes and then of the second's */
    BY_COUNT,    /* of each lane and the second operand's first 64 bits */
    DOT
} Shape;

enum { NOTHING = -1 };

typedef struct {
    const char *names;
    Shape shape;
    const char *function; /* a final '_' is followed by the first operand's lane type */
    int last_argument;
} Instruction;

#define COMPARISON(name, predicate)                                                                                    \
    {"cmp" name "ps cmp" name "pd", EACH, "compare_", predicate}, {                                                    \
        "cmp" name "ss cmp" name "sd", LOWEST, "compare_", predicate                                                   \
    }
#define TEST(name, predicate) {"comi" name " ucomi" name " comisd" name " ucomisd" name, LOWEST, "holds_", predicate}

static const Instruction instructions[] = {
    COMPARISON("", NOTHING),
    COMPARISON("eq", 0),
    COMPARISON("lt", 1),
    COMPARISON("le", 2),
    COMPARISON("unord", 3),
    COMPARISON("neq", 4),
    COMPARISON("nlt", 5),
    COMPARISON("nle", 6),
    COMPARISON("ord", 7),
    TEST("eq", 0),
    TEST("lt", 1),
    TEST("le", 2),
    TEST("neq", 4),
    TEST("ge", 13),
    TEST("gt", 14),
    {"minps minpd", EACH, "min_", NOTHING},
    {"minss minsd", LOWEST, "min_", NOTHING},
    {"maxps maxpd", EACH, "max_", NOTHING},
    {"maxss maxsd", LOWEST, "max_", NOTHING},
    {"sqrtps sqrtpd", EACH, "sqrt_", NOTHING},
    {"sqrtss sqrtsd", LOWEST, "sqrt_", NOTHING},
    {"rcpps", EACH, "reciprocal", NOTHING},
    {"rcpss", LOWEST, "reciprocal", NOTHING},
    {"rsqrtps", EACH, "reciprocal_root", NOTHING},
    {"rsqrtss", LOWEST, "reciprocal_root", NOTHING},
    {"roundps roundpd", EACH, "round_", NOTHING},
    {"roundss roundsd", LOWEST, "round_", NOTHING},
    {"vfmaddps vfmaddpd", EACH, "fused_", 1},
    {"vfmaddss3 vfmaddsd3", LOWEST, "fused_", 1},
    {"vfmaddsubps vfmaddsubpd", ALTERNATING, "fused_", NOTHING},
    {"addsubps addsubpd", ALTERNATING, "add_", NOTHING},
    {"haddps haddpd", PAIRS, "add_", 1},
    {"hsubps hsubpd", PAIRS, "add_", 0},
    {"dpps dppd", DOT, "", NOTHING},
    {"cvtps2dq cvtpd2dq", EACH, "to_int_", 0},
    {"cvttps2dq cvttpd2dq", EACH, "to_int_", 3},
    {"cvtss2si cvtsd2si", LOWEST, "to_int_", 0},
    {"cvttss2si cvttsd2si", LOWEST, "to_int_", 3},
    {"cvtss2si64 cvtsd2si64", LOWEST, "to_long_", 0},
    {"cvttss2si64 cvttsd2si64", LOWEST, "to_long_", 3},
    {"cvtpd2ps", EACH, "narrow", NOTHING},
    {"cvtsd2ss", LOWEST, "narrow", NOTHING},
    {"pavgb", EACH, "average", 0xff},
    {"pavgw", EACH, "average", 0xffff},
    {"pmulhw", EACH, "multiply_high", NOTHING},
    {"pmulhuw", EACH, "multiply_high_unsigned", NOTHING},
    {"pmulhrsw", EACH, "multiply_rounded", NOTHING},
    {"pmuludq", EACH, "multiply_low_halves_unsigned", NOTHING},
    {"pmuldq", EACH, "multiply_low_halves", NOTHING},
    {"pmaddwd", EACH, "multiply_add_shorts", NOTHING},
    {"pmaddubsw", EACH, "multiply_add_bytes", NOTHING},
    {"psadbw", EACH, "sum_of_distances", NOTHING},
    {"psignb psignw psignd", EACH, "with_sign", NOTHING},
    {"phaddw phaddd", PAIRS, "add_wrapping", 1},
    {"phsubw phsubd", PAIRS, "add_wrapping", 0},
    {"phaddsw", PAIRS, "add_saturating", 1},
    {"phsubsw", PAIRS, "add_saturating", 0},
    {"packsswb", PACKED, "saturate", 0x7f},
    {"packssdw", PACKED, "saturate", 0x7fff},
    {"packuswb", PACKED, "saturate_unsigned", 0xff},
    {"packusdw", PACKED, "saturate_unsigned", 0xffff},
    {"psllwi pslldi psllqi psllv4si psllv8si psllv2di psllv4di", EACH, "shift_left_", NOTHING},
    {"psrlwi psrldi psrlqi psrlv4si psrlv8si psrlv2di psrlv4di", EACH, "shift_right_", NOTHING},
    {"psrawi psradi psrav4si psrav8si", EACH, "shift_signed", NOTHING},
    {"psllw pslld psllq", BY_COUNT, "shift_left_", NOTHING},
    {"psrlw psrld psrlq", BY_COUNT, "shift_right_", NOTHING},
    {"psraw psrad", BY_COUNT, "shift_signed", NOTHING},
};

typedef struct {
    Lowering *l;
    const Instruction *instruction;
    ExprList operands;
    const Type *type;
    Span span;
} Use;

/* A function with fewer parameters takes the last operands. */
static const Expr *apply(const Use *u, ExprList arguments) {
    const char *name = u->instruction->function, *lane_name = u->operands.items[0]->type->element->name;
    const Program *program = u->l->front->program;
    Function *function =
        program->library_function(program, format("kiln_op_x86_%s%s", name, ends_with(name, "_") ? lane_name : ""));
    if (u->instruction->last_argument != NOTHING)
        PUSH(arguments, integer_constant(int32_type(), u->instruction->last_argument));
    int count = function->parameters.count;
    const Expr *value =
        call_function(u->l, function, list_of_exprs(arguments.items + arguments.count - count, count), u->span);
    const Type *lane = is_simd_vector(u->type) ? u->type->element : u->type;
    return lane->kind == TYPE_FLOAT ? bitcast(value, lane) : convert(value, lane);
}

static const Expr *lane_of(const Use *u, int position, int64_t i) {
    const Expr *value = u->operands.items[position];
    if (!is_simd_vector(value->type))
        return value;
    if (u->instruction->shape == BY_COUNT && position == 1)
        return part(reinterpret(u->l, value, array_type(int64_type(), value->type->size / 8)), 0);
    bool is_packed = value->type->element->kind == TYPE_INTEGER && value->type->length > u->type->length;
    return part(is_packed ? reinterpret(u->l, value, u->type) : value, i);
}

static const Expr *apply_to_lane(const Use *u, int64_t i) {
    ExprList arguments = {0};
    for (int position = 0; position < u->operands.count; position++)
        PUSH(arguments, lane_of(u, position, i));
    if (u->instruction->shape == ALTERNATING)
        PUSH(arguments, integer_constant(int32_type(), i % 2));
    return apply(u, arguments);
}

static const Expr *apply_across(const Use *u, int64_t i) {
    int64_t block = lanes_in_block(u->type), half = block / 2, first = i / block * half + i % half;
    const Expr *source = u->operands.items[i % block >= half];
    return apply(u, u->instruction->shape == PAIRS ? EXPRS(part(source, 2 * first), part(source, 2 * first + 1))
                                                   : EXPRS(part(source, first)));
}

static const Expr *sum_of_products(const Use *u, int64_t first, int64_t count) {
    if (count > 1)
        return binary(OP_ADD, sum_of_products(u, first, count / 2), sum_of_products(u, first + count / 2, count / 2));
    bool is_chosen = u->operands.items[2]->integer >> (4 + first % lanes_in_block(u->type)) & 1;
    return is_chosen ? binary(OP_MULTIPLY, lane_of(u, 0, first), lane_of(u, 1, first)) : zero_of(u->type->element);
}

static const Expr *result_lane(const Use *u, int64_t i) {
    int64_t block = lanes_in_block(u->type);
    switch (u->instruction->shape) {
    case EACH:
    case ALTERNATING:
    case BY_COUNT: return i < u->operands.items[0]->type->length ? apply_to_lane(u, i) : zero_of(u->type->element);
    case LOWEST: return i == 0 ? apply_to_lane(u, 0) : lane_of(u, 0, i);
    case PAIRS:
    case PACKED: return apply_across(u, i);
    case DOT: break;
    }
    return u->operands.items[2]->integer >> i % block & 1 ? sum_of_products(u, i - i % block, block)
                                                          : zero_of(u->type->element);
}

const Expr *lower_x86_arithmetic(Lowering *l, CXCursor cursor, const char *name, const Type *type) {
    const Instruction *instruction = instructions;
    while (!is_among(name, instruction->names))
        if (++instruction == instructions + COUNT_OF(instructions))
            return NULL;
    /* clang declares the four ints of this one as two longs. */
    if (equal(name, "cvtpd2dq") && type->element->size == 8)
        return reinterpret(l, lower_x86_arithmetic(l, cursor, name, array_type(int32_type(), 4)), type);
    Use u = {l, instruction, settled_arguments(l, cursor), type, span_of(cursor)};
    if (!is_simd_vector(type))
        return apply_to_lane(&u, 0);
    ExprList lanes = {0};
    for (int64_t i = 0; i < type->length; i++)
        PUSH(lanes, result_lane(&u, i));
    return compose(type, lanes);
}
