#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { LARGEST_FILE = 128 << 20 };

char *format_list(const char *pattern, va_list arguments) {
    char brief[256];
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(brief, sizeof brief, pattern, again) + 1;
    va_end(again);
    if (size <= sizeof brief)
        return duplicate(brief, size);
    char *string = allocate(size);
    vsnprintf(string, size, pattern, arguments);
    return string;
}

char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *string = format_list(pattern, arguments);
    va_end(arguments);
    return string;
}

const char *join(StringList parts, const char *separator) {
    Text text = {0};
    FOR_EACH (part, parts) {
        text_add(&text, part_at ? separator : "");
        text_add(&text, part);
    }
    return text_string(&text);
}

bool equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && equal(text + length - tail, suffix);
}

bool is_among(const char *word, const char *space_separated) {
    size_t length = strlen(word);
    for (const char *at = space_separated; length && (at = strstr(at, word)); at += length)
        if ((at == space_separated || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

bool is_listed(StringList words, const char *word) {
    FOR_EACH (each, words)
        if (equal(each, word))
            return true;
    return false;
}

bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80; }

const char *quoted(const char *text) {
    Text literal = {0};
    text_add(&literal, "\"");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '"' || *c == '\\' || *c == '?') /* two question marks may start a trigraph */
            text_add(&literal, format("\\%c", *c));
        else if (*c < ' ' || *c > '~')
            text_add(&literal, format("\\%03o", *c));
        else
            text_append(&literal, c, 1);
    }
    text_add(&literal, "\"");
    return text_string(&literal);
}

const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }

void text_append(Text *text, const void *bytes, size_t size) {
    if (!text->bytes || text->size + size >= text->capacity) {
        text->capacity = 2 * (text->size + size) + 32;
        char *grown = allocate(text->capacity);
        text->bytes = text->bytes ? memcpy(grown, text->bytes, text->size) : grown;
    }
    if (size)
        memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
}

void text_add(Text *text, const char *string) { text_append(text, string, strlen(string)); }

static void add_line(Text *text, const char *line, const char *ending) {
    for (int i = 0; *line && i < text->indent; i++)
        text_add(text, "    ");
    text_add(text, line);
    text_add(text, ending);
}

void text_line(Text *text, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    add_line(text, format_list(pattern, arguments), "\n");
    va_end(arguments);
}

void text_open(Text *text, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *line = format_list(pattern, arguments);
    va_end(arguments);
    add_line(text, *line ? line : "{", *line ? " {\n" : "\n");
    text->indent++;
}

void text_close(Text *text, const char *closing) {
    text->indent--;
    add_line(text, closing, "\n");
}

void text_else(Text *text) {
    text_close(text, "} else {");
    text->indent++;
}

bool read_file(const char *path, Text *contents) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char block[1 << 14];
    while (!feof(file) && !ferror(file) && contents->size <= LARGEST_FILE)
        text_append(contents, block, fread(block, 1, sizeof block, file));
    bool failed = ferror(file) || contents->size > LARGEST_FILE;
    int cause = ferror(file) ? errno : EFBIG;
    fclose(file);
    errno = cause;
    return !failed;
}
