#include "front/formats.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *at;
    ExprList arguments;
    int next;
    bool has_failed;
} Scanner;

static const char *take_while(Scanner *s, const char *characters) {
    const char *taken = format("%.*s", (int)strspn(s->at, characters), s->at);
    s->at += strlen(taken);
    return taken;
}

static bool is_integer_or_pointer(const Type *type) { return !is_aggregate(type) && type->kind != TYPE_FLOAT; }

static bool is_float(const Type *type) { return type->kind == TYPE_FLOAT; }

static const Expr *take_argument(Scanner *s, bool (*fits)(const Type *type)) {
    const Expr *value = s->next < s->arguments.count ? promote(s->arguments.items[s->next++]) : NULL;
    s->has_failed |= !value || !fits(value->type);
    return s->has_failed ? zero_of(int32_type()) : value;
}

static const Expr *take_amount(Scanner *s, bool *is_argument) {
    *is_argument = *s->at == '*';
    s->at += *is_argument;
    return *is_argument ? convert(take_argument(s, is_integer_or_pointer), int32_type())
                        : integer_constant(int32_type(), strtol(take_while(s, "0123456789"), NULL, 10));
}

static FormatPiece take_conversion(Scanner *s) {
    const char *start = s->at++;
    FormatPiece piece = {.flags = take_while(s, "-+ #0'")};
    piece.width = take_amount(s, &piece.has_width_argument);
    if (*s->at == '.') {
        s->at++;
        piece.precision = take_amount(s, &piece.has_precision_argument);
    }
    const char *length = take_while(s, "hljztL");
    piece.size = !*length ? 4 : equal(length, "hh") ? 1 : equal(length, "h") ? 2 : 8;
    piece.letter = *s->at;
    s->has_failed |= !piece.letter || !strchr(*length ? "diouxXfFeEgGaA" : "diouxXfFeEgGaAcsp%", piece.letter);
    if (s->has_failed)
        return piece;
    piece.text = format("%.*s", (int)(++s->at - start), start);
    if (piece.letter != '%')
        piece.value = take_argument(s, !strchr("fFeEgGaA", piece.letter) ? is_integer_or_pointer
                                       : equal(length, "L")              ? is_long_double
                                                                         : is_float);
    s->has_failed |= piece.letter == 's' && piece.value->type != pointer_type();
    return piece;
}

bool read_format(const char *text, ExprList arguments, Format *pieces) {
    Scanner s = {.at = text, .arguments = arguments};
    while (*s.at && !s.has_failed) {
        int length = (int)strcspn(s.at, "%");
        PUSH(*pieces, length ? (FormatPiece){.text = format("%.*s", length, s.at)} : take_conversion(&s));
        s.at += length;
    }
    return !s.has_failed;
}

bool can_write_out(Format pieces) {
    FOR_EACH (piece, pieces)
        if (piece.letter && !strchr("diouxXcs%", piece.letter))
            return false;
    return true;
}

static const Expr *number(int64_t value) { return integer_constant(int32_type(), value); }

/* As devlib's format.c numbers them. */
static const Expr *flag_bits(const char *flags) {
    static const char order[] = "-+ #0";
    int bits = 0;
    for (int i = 0; order[i]; i++)
        bits |= (strchr(flags, order[i]) != NULL) << i;
    return number(bits);
}

static const Expr *write_conversion(Lowering *l, FormatPiece piece, ExprList arguments, Span span) {
    bool is_integer = piece.letter != 's' && piece.letter != 'c',
         is_signed = piece.letter == 'd' || piece.letter == 'i';
    PUSH(arguments, is_integer ? convert(piece.value, integer_type(piece.size, is_signed)) : piece.value);
    PUSH(arguments, flag_bits(piece.flags));
    PUSH(arguments, piece.width);
    if (piece.letter != 'c')
        PUSH(arguments, piece.precision ? piece.precision : number(-1));
    if (is_integer)
        PUSH(arguments, number(is_signed ? 'd' : piece.letter));
    return call_library(l,
                        is_integer            ? "kiln_op_put_integer"
                        : piece.letter == 's' ? "kiln_op_put_text"
                                              : "kiln_op_put_character",
                        arguments, span);
}

static Format with_values_fixed(Lowering *l, Format pieces) {
    Format fixed = {0};
    FOR_EACH (piece, pieces) {
        piece.value =
            piece.value && piece.value->kind != EXPR_ADDRESS ? snapshot(l, piece.value, "value") : piece.value;
        piece.width = piece.width ? snapshot(l, piece.width, "width") : NULL;
        piece.precision = piece.precision ? snapshot(l, piece.precision, "precision") : NULL;
        PUSH(fixed, piece);
    }
    return fixed;
}

const Expr *write_out(Lowering *l, Format pieces, const Expr *buffer, const Expr *size, Span span) {
    /* A call that only measures may pass null, which would seem to lead anywhere. */
    if (is_constant(size, 0))
        buffer = address_of(new_local(l, "unwritten", integer_type(1, true), span));
    buffer = snapshot(l, buffer, "buffer");
    size = snapshot(l, size, "size");
    const Expr *length = zero_of(int64_type());
    Format fixed = with_values_fixed(l, pieces);
    FOR_EACH (piece, fixed) {
        if (piece.value)
            length = write_conversion(l, piece, EXPRS(buffer, size, length), span);
        for (const char *c = piece.value ? "" : piece.letter ? "%" : piece.text; *c; c++)
            length = call_library(l, "kiln_op_put", EXPRS(buffer, size, length, number(*c)), span);
    }
    call_library(l, "kiln_op_end_text", EXPRS(buffer, size, length), span);
    return convert(length, int32_type());
}
