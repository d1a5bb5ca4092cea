/* long double, as the host's 16 bytes in a pair of words. devlib does its arithmetic with integers.
 *
 * That is too slow to choose for the user, so each use is marked: a loop stays on the host, and a grid kernel warns. */
#include "front/lower.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

const char no_long_double[] = "no GPU has 'long double'; use 'double'";

static const Type *word(void) { return integer_type(8, false); }

const Type *long_double_type(void) { return word_pair_type("kiln_long_double"); }

bool is_long_double(const Type *type) { return type->kind == TYPE_RECORD && equal(type->name, "kiln_long_double"); }

/* devlib, the constants below and the runtime have this machine's format, which a flag can take from the source. */
static bool has_usual_format(const Front *front) {
    FOR_EACH (flag, front->options->flags)
        if (starts_with(flag, "-mlong-double-") && !equal(flag, "-mlong-double-80"))
            return false;
    return LDBL_MANT_DIG == 64 || LDBL_MANT_DIG == 113;
}

void note_long_double(Lowering *l, Span span) {
    bool works = has_usual_format(l->front);
    if (works && (!l->function || (l->out->count && LAST(*l->out)->is_emulated)))
        return;
    emit(l, NEW(Stmt, .kind = STMT_OPAQUE, .span = span, .effect = EFFECT_ANYTHING, .reason = no_long_double,
                .is_caution = works, .is_emulated = works));
}

static const Expr *constant_of(long double value) {
    int64_t words[2] = {0, 0};
    memcpy(words, &value, LDBL_MANT_DIG == 64 ? 10 : sizeof value);
    return compose(long_double_type(), EXPRS(integer_constant(word(), words[0]), integer_constant(word(), words[1])));
}

/* libclang gives no more of its value than a double holds, which only serves to check that the right text was read. */
const Expr *lower_long_double_literal(Lowering *l, CXCursor literal) {
    Text digits = {0};
    for (const char *c = first_token(literal); *c; c++)
        text_append(&digits, c, *c != '\'');
    long double value = strtold(text_string(&digits), NULL);
    const Expr *rounded = evaluate_constant(literal, float_type(8));
    return rounded && rounded->real == (double)value ? constant_of(value)
                                                     : unsupported(l, literal, "%s", no_long_double);
}

static const Expr *emulated(Lowering *l, const char *name, ExprList arguments) {
    return call_library(l, format("kiln_op_%s_long_double", name), arguments, arguments.items[0]->span);
}

/* The value, and then the widths of a float type's fraction and exponent. */
static ExprList with_layout(const Expr *value, const Type *type) {
    int exponent_bits = type->size == 8 ? 11 : type->size == 4 ? 8 : 5;
    return EXPRS(value, integer_constant(int32_type(), 8 * type->size - 1 - exponent_bits),
                 integer_constant(int32_type(), exponent_bits));
}

static const Expr *widen(Lowering *l, const Expr *value) {
    const Type *type = value->type;
    if (is_complex(type))
        return widen(l, member(value, 0));
    if (value->kind == EXPR_CONSTANT)
        return constant_of(type->kind == TYPE_FLOAT ? (long double)value->real
                           : type->is_signed        ? (long double)value->integer
                                                    : (long double)(uint64_t)value->integer);
    if (type->kind == TYPE_FLOAT)
        return emulated(l, "float_to", with_layout(bitcast(value, integer_type(type->size, false)), type));
    return emulated(l, "integer_to", EXPRS(value, integer_constant(bool_type(), type != wide_integer_type(false))));
}

static const Expr *narrow(Lowering *l, const Expr *value, const Type *type) {
    if (is_complex(type))
        return convert_value(l, narrow(l, value, type->fields.items[0].type), type);
    if (type->kind == TYPE_BOOL)
        return unary(OP_NOT, emulated(l, "equal", EXPRS(value, constant_of(0))));
    if (type->kind == TYPE_FLOAT)
        return bitcast(convert(emulated(l, "float_from", with_layout(value, type)), integer_type(type->size, false)),
                       type);
    return convert_value(l, emulated(l, "integer_from", EXPRS(value)), type);
}

const Expr *convert_long_double(Lowering *l, const Expr *value, const Type *type) {
    const Type *other = is_long_double(type) ? value->type : type;
    if (is_aggregate(other) && !is_complex(other) && !is_wide_integer(other))
        return NULL;
    note_long_double(l, value->span);
    return at(value->span, is_long_double(type) ? widen(l, value) : narrow(l, value, type));
}

const Expr *negate_long_double(Lowering *l, const Expr *value) {
    const Expr *sign = integer_constant(word(), LDBL_MANT_DIG == 64 ? 0x8000 : INT64_MIN);
    value = in_parts(l, value);
    return compose(value->type, EXPRS(member(value, 0), binary(OP_BIT_XOR, member(value, 1), sign)));
}

const Expr *long_double_arithmetic(Lowering *l, Op op, const Expr *left, const Expr *right) {
    /* As in `z *= x`, where no expression has the complex long double that the product is. */
    if (is_complex(left->type) || is_complex(right->type))
        emit(l,
             NEW(Stmt, .kind = STMT_OPAQUE, .span = left->span, .effect = EFFECT_ANYTHING, .reason = no_long_double));
    left = convert_value(l, left, long_double_type());
    right = convert_value(l, right, long_double_type());
    switch (op) {
    case OP_ADD: return emulated(l, "add", EXPRS(left, right));
    case OP_SUBTRACT: return emulated(l, "subtract", EXPRS(left, right));
    case OP_MULTIPLY: return emulated(l, "multiply", EXPRS(left, right));
    case OP_DIVIDE: return emulated(l, "divide", EXPRS(left, right));
    case OP_LESS: return emulated(l, "less", EXPRS(left, right));
    case OP_GREATER: return emulated(l, "less", EXPRS(right, left));
    case OP_LESS_EQUAL: return emulated(l, "at_most", EXPRS(left, right));
    case OP_GREATER_EQUAL: return emulated(l, "at_most", EXPRS(right, left));
    case OP_EQUAL: return emulated(l, "equal", EXPRS(left, right));
    default: return unary(OP_NOT, emulated(l, "equal", EXPRS(left, right)));
    }
}
