/* The grammar of C's printf formats, with POSIX's numbered values. */
#include "log/format.h"

#include <limits.h>
#include <string.h>

static bool take(const char **at, const char *word) {
    size_t length = strlen(word);
    if (strncmp(*at, word, length) != 0)
        return false;
    *at += length;
    return true;
}

/* NO_VALUE if there are no digits. A number that is too large stays at the largest. */
static int take_number(const char **at) {
    long long number = NO_VALUE;
    for (; **at >= '0' && **at <= '9'; ++*at) {
        number = (number < 0 ? 0 : number * 10) + (**at - '0');
        number = number > INT_MAX ? INT_MAX : number;
    }
    return (int)number;
}

/* The index that `N$` names, or NO_VALUE. */
static int take_position(const char **at) {
    const char *after = *at;
    int position = take_number(&after);
    if (position < 1 || *after != '$')
        return NO_VALUE;
    *at = after + 1;
    return position - 1;
}

static int next_value(FormatReader *reader) { return reader->next_value < INT_MAX ? reader->next_value++ : INT_MAX; }

static void take_flags(const char **at, char *flags) {
    for (; **at && strchr("-+ #0'", **at); ++*at)
        if (!strchr(flags, **at))
            flags[strlen(flags)] = **at;
}

static FormatNumber take_size(FormatReader *reader) {
    if (!take(&reader->rest, "*"))
        return (FormatNumber){take_number(&reader->rest), NO_VALUE};
    int position = take_position(&reader->rest);
    return (FormatNumber){NO_VALUE, position == NO_VALUE ? next_value(reader) : position};
}

static FormatNumber take_precision(FormatReader *reader) {
    if (!take(&reader->rest, "."))
        return (FormatNumber){NO_VALUE, NO_VALUE};
    FormatNumber precision = take_size(reader);
    if (precision.given == NO_VALUE && precision.value == NO_VALUE)
        precision.given = 0;
    return precision;
}

static int take_length(const char **at) {
    static const struct {
        const char *modifier;
        int bits;
    } lengths[] = {{"hh", 8}, {"h", 16}, {"ll", 64}, {"l", 64},   {"j", 64},   {"z", 64},  {"t", 64},
                   {"L", 64}, {"q", 64}, {"w8", 8},  {"w16", 16}, {"w32", 32}, {"w64", 64}};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        if (take(at, lengths[i].modifier))
            return lengths[i].bits;
    return 32;
}

static FormatKind kind_of(char conversion, int bits) {
    static const char *const conversions[] = {
        [FORMAT_SIGNED] = "di",   [FORMAT_UNSIGNED] = "ouxXbB", [FORMAT_REAL] = "aAeEfFgG", [FORMAT_LONG_REAL] = "",
        [FORMAT_CHARACTER] = "c", [FORMAT_STRING] = "s",        [FORMAT_POINTER] = "p"};
    if (conversion == '\0' || (conversion == 's' && bits != 32))
        return FORMAT_REFUSED;
    int kind = FORMAT_SIGNED;
    while (kind < FORMAT_REFUSED && !strchr(conversions[kind], conversion))
        kind++;
    return (FormatKind)kind;
}

static void read_conversion(FormatReader *reader, Directive *directive) {
    int position = take_position(&reader->rest);
    take_flags(&reader->rest, directive->flags);
    directive->width = take_size(reader);
    directive->precision = take_precision(reader);
    bool has_capital_l = *reader->rest == 'L';
    directive->bits = take_length(&reader->rest);
    directive->conversion = *reader->rest;
    reader->rest += directive->conversion != '\0';
    directive->kind = kind_of(directive->conversion, directive->bits);
    if (directive->kind == FORMAT_REAL && has_capital_l)
        directive->kind = FORMAT_LONG_REAL;
    directive->value = position == NO_VALUE ? next_value(reader) : position;
    directive->length = (size_t)(reader->rest - directive->text);
}

bool kiln_read_directive(FormatReader *reader, Directive *directive) {
    *directive = (Directive){.kind = FORMAT_LITERAL, .text = reader->rest};
    if (take(&reader->rest, "%%")) {
        directive->length = 1;
    } else if (take(&reader->rest, "%")) {
        read_conversion(reader, directive);
    } else {
        directive->length = strcspn(reader->rest, "%");
        reader->rest += directive->length;
    }
    return directive->length != 0;
}
