/* stdio does each conversion, from a directive that is built anew here, so that it and its arguments always agree. */
#include "log/print.h"

#include "log/format.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { SHOWN_OF_DIRECTIVE = 24 };

typedef struct {
    uint64_t number;
    const char *text;           /* null for a number */
    const uint64_t *upper_half; /* null but for a long double */
} Value;

typedef struct {
    Value *at;
    size_t count;
} Values;

/* Says whether the string has ended. */
static bool unpack_text(uint64_t packed, char **to) {
    for (size_t i = 0; i < sizeof packed; i++, packed >>= 8) {
        if ((packed & 0xff) == 0)
            return true;
        *(*to)++ = (char)(packed & 0xff);
    }
    return false;
}

/* The strings live in the same block as the values. */
static Values read_values(const kiln_rt_record *records, size_t count) {
    Values values = {kiln_zeroed(count, sizeof(Value) + sizeof records->value + 1), 0};
    char *text = (char *)(values.at + count);
    for (size_t i = 0; i < count;) {
        if (records[i].kind != KILN_RT_LOG_TEXT) {
            Value *value = &values.at[values.count++];
            value->number = records[i++].value;
            if (i < count && records[i].kind == KILN_RT_LOG_UPPER_HALF)
                value->upper_half = &records[i++].value;
            continue;
        }
        values.at[values.count++].text = text;
        for (bool ended = false; !ended && i < count && records[i].kind == KILN_RT_LOG_TEXT;)
            ended = unpack_text(records[i++].value, &text);
        text++;
    }
    return values;
}

static const Value *value_at(Values values, int index) {
    return index >= 0 && (size_t)index < values.count ? &values.at[index] : NULL;
}

static bool read_size(FormatNumber size, Values values, int otherwise, int *result) {
    const Value *value = value_at(values, size.value);
    *result = value ? (int)value->number : size.given == NO_VALUE ? otherwise : size.given;
    return size.value == NO_VALUE || (value && !value->text);
}

static bool fits(const Directive *directive, const Value *value) {
    if (!value || (directive->kind == FORMAT_LONG_REAL) != (value->upper_half != NULL))
        return false;
    return directive->kind == FORMAT_STRING ? value->text || value->number == 0 : !value->text;
}

static const char *length_modifier(const Directive *directive) {
    if (directive->kind == FORMAT_SIGNED || directive->kind == FORMAT_UNSIGNED)
        return "ll";
    if (directive->kind == FORMAT_LONG_REAL)
        return "L";
    return directive->kind == FORMAT_CHARACTER && directive->bits > 32 ? "l" : "";
}

static double real_of(uint64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static long double long_real_of(Value value) {
    const uint64_t words[] = {value.number, value.upper_half ? *value.upper_half : 0};
    long double real = 0;
    memcpy(&real, words, min_u64(sizeof real, sizeof words));
    return real;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void convert(FILE *stream, const Directive *directive, int width, int precision, Value value) {
    char format[32];
    snprintf(format, sizeof format, "%%%s*.*%s%c", directive->flags, length_modifier(directive), directive->conversion);
    int unused = 64 - directive->bits;
    uint64_t top = value.number << unused;
    switch (directive->kind) {
    case FORMAT_SIGNED: fprintf(stream, format, width, precision, (long long)top >> unused); break;
    case FORMAT_UNSIGNED: fprintf(stream, format, width, precision, (unsigned long long)top >> unused); break;
    case FORMAT_REAL: fprintf(stream, format, width, precision, real_of(value.number)); break;
    case FORMAT_LONG_REAL: fprintf(stream, format, width, precision, long_real_of(value)); break;
    case FORMAT_CHARACTER: fprintf(stream, format, width, -1, (wint_t)value.number); break;
    case FORMAT_STRING: fprintf(stream, format, width, precision, value.text ? value.text : "(null)"); break;
    case FORMAT_POINTER: fprintf(stream, format, width, -1, (void *)pointer_to(value.number)); break;
    case FORMAT_LITERAL:
    case FORMAT_REFUSED: break;
    }
}
#pragma GCC diagnostic pop

static kiln_status print_conversion(FILE *stream, const Directive *directive, Values values) {
    int shown = (int)min_u64(directive->length, SHOWN_OF_DIRECTIVE), width, precision;
    if (directive->kind == FORMAT_REFUSED)
        return FAIL(KILN_ERROR_KERNEL, "a kernel cannot print with '%.*s'; use another conversion, or %%%% for a %%",
                    shown, directive->text);
    const Value *value = value_at(values, directive->value);
    if (!read_size(directive->width, values, 0, &width) || !read_size(directive->precision, values, -1, &precision) ||
        !fits(directive, value))
        return FAIL(KILN_ERROR_KERNEL, "the format's '%.*s' has no argument of its type; pass one", shown,
                    directive->text);
    convert(stream, directive, width, precision, *value);
    return KILN_OK;
}

static kiln_status print_values(FILE *stream, const char *format, Values values) {
    if (!format && !(values.count && values.at[0].text))
        return FAIL(KILN_ERROR_KERNEL, "the format is a null pointer; pass a string");
    if (!format) {
        format = values.at[0].text;
        values = (Values){values.at + 1, values.count - 1};
    }
    FormatReader reader = {format, 0};
    for (Directive directive; kiln_read_directive(&reader, &directive);) {
        if (directive.kind == FORMAT_LITERAL)
            fwrite(directive.text, 1, directive.length, stream);
        else
            TRY(print_conversion(stream, &directive, values));
    }
    return KILN_OK;
}

kiln_status kiln_print_records(FILE *stream, const char *format, const kiln_rt_record *records, size_t count) {
    Values values = read_values(records, count);
    flockfile(stream);
    kiln_status status = print_values(stream, format, values);
    funlockfile(stream);
    free(values.at);
    return status;
}
