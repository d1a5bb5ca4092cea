/* Takes a printf format apart. It may come from a kernel's data, so any text is safe to give. */
#ifndef KILN_FORMAT_H
#define KILN_FORMAT_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    FORMAT_LITERAL,
    FORMAT_SIGNED,
    FORMAT_UNSIGNED,
    FORMAT_REAL,
    FORMAT_LONG_REAL,
    FORMAT_CHARACTER,
    FORMAT_STRING,
    FORMAT_POINTER,
    FORMAT_REFUSED /* %n, and whatever is no conversion */
} FormatKind;

enum { NO_VALUE = -1 };

/* A width or a precision. */
typedef struct {
    int given; /* in the format itself, or NO_VALUE */
    int value; /* the index of the value that `*` takes, or NO_VALUE */
} FormatNumber;

typedef struct {
    FormatKind kind;
    const char *text; /* what a literal prints, or else the whole directive */
    size_t length;
    char flags[8]; /* each at most once */
    FormatNumber width, precision;
    int bits; /* of an integer; more than 32 for a wide character */
    char conversion;
    int value; /* index */
} Directive;

typedef struct {
    const char *rest;
    int next_value;
} FormatReader;

/* False at the end of the format. */
bool kiln_read_directive(FormatReader *reader, Directive *directive);

#endif
