/* printf and its kin, assert and abort. A kernel logs the values and then a message, and the runtime formats them. */
#include "front/calls.h"
#include "front/formats.h"
#include "ir/device.h"

#include <string.h>

/* Each letter is a parameter: the stream, a buffer, its size, the format, a va_list, a character, a text, a text that
 * gets a newline, and one that only _FORTIFY_SOURCE needs. */
static const struct {
    const char *names, *parameters;
} printers[] = {
    {"printf", "f"},
    {"fprintf", "Sf"},
    {"vprintf", "fv"},
    {"vfprintf", "Sfv"},
    {"sprintf", "bf"},
    {"snprintf", "bnf"},
    {"__printf_chk", "-f"},
    {"__fprintf_chk", "S-f"},
    {"__vprintf_chk", "-fv"},
    {"__vfprintf_chk", "S-fv"},
    {"__sprintf_chk", "b--f"},
    {"__snprintf_chk", "bn--f"},
    {"putchar putchar_unlocked", "c"},
    {"putc fputc putc_unlocked fputc_unlocked", "cS"},
    {"puts", "l"},
    {"fputs fputs_unlocked", "tS"},
    {"fflush", "S"},
};

typedef struct {
    Lowering *l;
    CXCursor cursor;
    Span span;
    const char *parameters;
    ExprList arguments, rest;
    kiln_rt_message_kind kind;
} Print;

static const char *parameters_of(const char *name) {
    for (int i = 0; i < COUNT_OF(printers); i++)
        if (is_among(name, printers[i].names))
            return printers[i].parameters;
    return NULL;
}

bool is_printing(const char *name) { return parameters_of(name) != NULL; }

static const Expr *argument(const Print *p, char letter) {
    const char *found = strchr(p->parameters, letter);
    return found ? p->arguments.items[found - p->parameters] : NULL;
}

static void log_known_text(const Print *p, const char *text) {
    for (size_t at_byte = 0, length = strlen(text); at_byte <= length; at_byte += 8) {
        int64_t bits = 0;
        memcpy(&bits, text + at_byte, length - at_byte < 8 ? length - at_byte : 8);
        emit(p->l, device_stmt(DEVICE_LOG, KILN_RT_LOG_TEXT, NULL,
                               EXPRS(integer_constant(integer_type(8, false), bits)), p->span));
    }
}

/* Of the array that a value is, or 0. */
static int room_at(const Print *p, const Expr *value) {
    return string_room(p->cursor,
                       INDEX_OF(p->arguments, value) < 0 ? p->arguments.count : INDEX_OF(p->arguments, value));
}

static Block text_logged(const Print *p, const Expr *text, const Expr *precision) {
    Block block = {0}, *out = p->l->out;
    p->l->out = &block;
    if (text->kind == EXPR_SELECT)
        emit(p->l, if_else(operand(text, 0), text_logged(p, operand(text, 1), precision),
                           text_logged(p, operand(text, 2), precision)));
    else if (known_text(text))
        log_known_text(p, known_text(text));
    else
        call_library(p->l, "kiln_op_log_text", EXPRS(text, precision ? precision : integer_constant(int32_type(), -1)),
                     p->span);
    p->l->out = out;
    return block;
}

static void log_value(const Print *p, const Expr *value) {
    if (!is_long_double(value->type)) {
        emit(p->l, log_number(value, p->span));
        return;
    }
    value = in_parts(p->l, value);
    emit(p->l, log_number(member(value, 0), p->span));
    emit(p->l, device_stmt(DEVICE_LOG, KILN_RT_LOG_UPPER_HALF, NULL, EXPRS(member(value, 1)), p->span));
}

/* Returns what stands for it in the message. */
static const char *log_piece(const Print *p, FormatPiece piece) {
    if (equal(piece.text, "%s") && known_text(piece.value))
        return as_format(known_text(piece.value));
    if (piece.has_width_argument)
        emit(p->l, log_number(piece.width, p->span));
    if (piece.has_precision_argument)
        emit(p->l, log_number(piece.precision, p->span));
    if (piece.letter == 's')
        append_block(p->l->out, text_logged(p, piece.value, piece.precision));
    else if (piece.value)
        log_value(p, piece.value);
    return piece.text;
}

static const Expr *print_known(const Print *p, const char *text, ExprList values, bool value_is_used) {
    Format pieces = {0};
    const Expr *buffer = argument(p, 'b'), *size = argument(p, 'n');
    if (!read_format(text, values, &pieces) || ((value_is_used || buffer) && !can_write_out(pieces)))
        return NULL;
    FOR_EACH (piece, pieces)
        if (piece.letter == 's' && !piece.precision && room_at(p, piece.value))
            pieces.items[piece_at].precision = integer_constant(int32_type(), room_at(p, piece.value));
    if (buffer && !size)
        size = integer_constant(int64_type(), room_at(p, buffer) ? room_at(p, buffer) : INT64_MAX);
    if (buffer)
        return write_out(p->l, pieces, buffer, size, p->span);
    Text message = {0};
    FOR_EACH (piece, pieces)
        text_add(&message, log_piece(p, piece));
    emit(p->l, message_stmt(p->kind, text_string(&message), p->span));
    return value_is_used ? write_out(p->l, pieces, zero_of(pointer_type()), zero_of(int64_type()), p->span)
                         : zero_of(int32_type());
}

/* Only the kernel will see whether a pointer is printed as text. */
static const Expr *print_unknown(const Print *p, const Expr *text) {
    FOR_EACH (value, p->rest)
        if (is_aggregate(value->type) && !is_long_double(value->type))
            return NULL;
    append_block(p->l->out, text_logged(p, text, NULL));
    const Expr *previous = zero_of(int32_type());
    FOR_EACH (value, p->rest) {
        if (value->type == pointer_type())
            call_library(p->l, "kiln_op_log_pointer",
                         EXPRS(text, integer_constant(int32_type(), value_at), previous, value), p->span);
        else
            log_value(p, value);
        previous = value->type->kind == TYPE_INTEGER ? value : previous;
    }
    emit(p->l, message_stmt(p->kind, NULL, p->span));
    return zero_of(int32_type());
}

static const Expr *print_va_list(const Print *p, const Expr *text, const Expr *list) {
    if (!p->l->function || p->l->function->is_compute)
        return NULL;
    const Expr *slots = is_aggregate(list->type) ? member(list, 0) : deref(list, pointer_type(), 8, NULL);
    call_library(p->l, "kiln_op_log_packed", EXPRS(text, slots), p->span);
    emit(p->l, message_stmt(p->kind, NULL, p->span));
    return zero_of(int32_type());
}

static const Expr *print_formatted(const Print *p, const Expr *text, bool value_is_used) {
    if (known_text(text) && !argument(p, 'v'))
        return print_known(p, known_text(text), p->rest, value_is_used);
    if (value_is_used || argument(p, 'b'))
        return NULL;
    return argument(p, 'v') ? print_va_list(p, text, argument(p, 'v')) : print_unknown(p, text);
}

static bool choose_stream(Print *p) {
    const Expr *stream = argument(p, 'S');
    const Var *var =
        stream && stream->kind == EXPR_VARIABLE && stream->var->storage == STORAGE_GLOBAL ? stream->var : NULL;
    p->kind = var && equal(var->name, "stderr") ? KILN_RT_PRINTS_ERR : KILN_RT_PRINTS_OUT;
    return !stream || (var && is_among(var->name, "stdout stderr"));
}

/* The values are glibc's. */
const Expr *lower_printing(Lowering *l, CXCursor cursor, const char *name, ExprList arguments, bool value_is_used) {
    Print p = {l, cursor, span_of(cursor), parameters_of(name), arguments, {0}, KILN_RT_PRINTS_OUT};
    int fixed = (int)strlen(p.parameters);
    if (arguments.count < fixed || !choose_stream(&p))
        return NULL;
    p.rest = (ExprList){arguments.items + fixed, arguments.count - fixed, 0};
    if (argument(&p, 'f'))
        return argument(&p, 'f')->type == pointer_type() ? print_formatted(&p, argument(&p, 'f'), value_is_used) : NULL;
    if (argument(&p, 'l'))
        return print_known(&p, "%s\n", EXPRS(argument(&p, 'l')), value_is_used);
    if (argument(&p, 't'))
        return print_known(&p, "%s", EXPRS(argument(&p, 't')), false) ? integer_constant(int32_type(), 1) : NULL;
    const Expr *character = argument(&p, 'c');
    if (!character)
        return print_known(&p, "", (ExprList){0}, false);
    return print_known(&p, "%c", EXPRS(character), false) ? promote(convert(character, integer_type(1, false))) : NULL;
}

const Expr *lower_failure(Lowering *l, CXCursor cursor, const char *name) {
    const char *text = equal(name, "abort") ? "abort() was called" : equal(name, "trap") ? "a trap was reached" : NULL;
    if (equal(name, "__assert_fail") && clang_Cursor_getNumArguments(cursor) > 0) {
        const char *condition = known_text(lower_value(l, clang_Cursor_getArgument(cursor, 0)));
        text = condition ? format("assertion '%s' failed", as_format(condition)) : "an assertion failed";
    }
    if (!text)
        return NULL;
    emit(l, message_stmt(KILN_RT_FAILS, text, span_of(cursor)));
    return zero_of(int32_type());
}

const Expr *lower_log_mark(Lowering *l, CXCursor cursor, const char *name) {
    static const char *const marks[] = {[KILN_RT_LOG_NUMBER] = "log_number_word",
                                        [KILN_RT_LOG_TEXT] = "log_text_word",
                                        [KILN_RT_LOG_UPPER_HALF] = "log_upper_word"};
    for (int kind = 0; l->unit->kind == UNIT_LIBRARY && kind < COUNT_OF(marks); kind++)
        if (marks[kind] && equal(name, marks[kind])) {
            emit(l, device_stmt(DEVICE_LOG, kind, NULL, lower_arguments(l, cursor), span_of(cursor)));
            return zero_of(int32_type());
        }
    return NULL;
}
