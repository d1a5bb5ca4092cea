/* Strings in the arena, and a buffer that the printers write indented lines into. */
#ifndef KILN_BASE_TEXT_H
#define KILN_BASE_TEXT_H

#include "base/memory.h"

#include <stdarg.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

PRINTF_LIKE(1) __attribute__((returns_nonnull)) char *format(const char *pattern, ...);
__attribute__((format(printf, 1, 0), returns_nonnull)) char *format_list(const char *pattern, va_list arguments);
const char *join(StringList parts, const char *separator);
bool equal(const char *a, const char *b);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
bool is_among(const char *word, const char *space_separated);
bool is_listed(StringList words, const char *word);
bool is_name_character(char c);

/* A C string literal, quotes included, that means `text` in every C mode. */
const char *quoted(const char *text);

typedef struct {
    char *bytes;
    size_t size, capacity;
    int indent;
} Text;

const char *text_string(const Text *text);
void text_append(Text *text, const void *bytes, size_t size);
void text_add(Text *text, const char *string);
PRINTF_LIKE(2) void text_line(Text *text, const char *pattern, ...);
/* A line that ends in " {", and the line that closes it. */
PRINTF_LIKE(2) void text_open(Text *text, const char *pattern, ...);
void text_close(Text *text, const char *closing);
void text_else(Text *text);

/* Returns false, with errno set, if the file cannot be read. */
bool read_file(const char *path, Text *contents);

#endif
