#include "base/excerpt.h"

#include "base/scan.h"

#include <string.h>

enum { WIDEST_EXCERPT = 240, CONTEXT = 80 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static StringList split_lines(const Text *contents) {
    StringList lines = {0};
    const char *at = text_string(contents), *end = at + contents->size;
    while (at < end) {
        const char *next = at;
        while (next < end && *next != '\n' && *next != '\r')
            next++;
        PUSH(lines, format("%.*s", (int)(next - at), at));
        at = next + 1 + (next[0] == '\r' && next[1] == '\n');
    }
    return lines;
}

StringList source_lines(Sources *sources, const char *path) {
    StringList **lines = (StringList **)string_slot(&sources->lines, path);
    if (!*lines) {
        Text contents = {0};
        *lines = NEW(StringList, 0);
        if (read_file(path, &contents))
            **lines = split_lines(&contents);
    }
    return **lines;
}

static bool is_continuation(char byte) { return ((unsigned char)byte & 0xc0) == 0x80; }

/* The length of the UTF-8 character of several bytes that starts here, or 0. */
static size_t sequence_length(const char *text) {
    unsigned first = (unsigned char)text[0], second = first ? (unsigned char)text[1] : 0;
    size_t length = first < 0xc2 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : first < 0xf5 ? 4 : 0;
    for (size_t i = 1; i < length; i++)
        if (!is_continuation(text[i]))
            return 0;
    bool is_overlong = (first == 0xe0 && second < 0xa0) || (first == 0xf0 && second < 0x90);
    bool is_no_character = (first == 0xed && second >= 0xa0) || (first == 0xf4 && second >= 0x90);
    return is_overlong || is_no_character ? 0 : length;
}

const char *printable(const char *text) {
    Text out = {0};
    while (*text) {
        size_t length = sequence_length(text);
        unsigned code = (unsigned char)text[length == 2 && *text == '\xc2'];
        if ((code < ' ' && code != '\t') || (code >= 0x7f && code < 0xa0))
            text_add(&out, "?");
        else if (!length && code >= 0xa0)
            text_add(&out, format("%c%c", 0xc0 | code >> 6, 0x80 | (code & 0x3f)));
        else if (!starts_with(text, BYTE_ORDER_MARK))
            text_append(&out, text, length ? length : 1);
        text += length ? length : 1;
    }
    return text_string(&out);
}

static const char *line_at(Sources *sources, Span span) {
    StringList lines = span.file ? source_lines(sources, span.file) : (StringList){0};
    const char *line = span.line >= 1 && span.line <= lines.count ? lines.items[span.line - 1] : NULL;
    return line && span.column >= 1 && (size_t)span.column <= strlen(line) + 1 ? line : NULL;
}

/* The token that starts at the place, or "". */
static const char *token_at(Sources *sources, Span span) {
    const char *line = line_at(sources, span), *start = line ? line + span.column - 1 : "";
    size_t length = skip_token(start, 0);
    while (*start >= '0' && *start <= '9' && (start[length] == '.' || is_name_character(start[length])))
        length++;
    return format("%.*s", (int)length, start);
}

/* One filler for each character. Tabs stay, so that the terminal lines them up. */
static const char *filled(const char *text, const char *filler) {
    Text out = {0};
    for (; *text; text++)
        text_add(&out, is_continuation(*text) ? "" : *text == '\t' ? "\t" : filler);
    return text_string(&out);
}

int character_column(Sources *sources, Span span) {
    const char *line = line_at(sources, span);
    return line ? (int)strlen(filled(printable(format("%.*s", span.column - 1, line)), " ")) + 1 : span.column;
}

Excerpt excerpt_at(Sources *sources, Span span) {
    const char *line = line_at(sources, span);
    if (!line || !*line)
        return (Excerpt){0};
    const char *place = line + span.column - 1, *begin = line, *end = place + strlen(place);
    if (end - begin > WIDEST_EXCERPT) {
        begin = place - begin > CONTEXT ? place - CONTEXT : begin;
        end = end - place > CONTEXT ? place + CONTEXT : end;
    }
    const char *before = printable(format("%s%.*s", begin > line ? "..." : "", (int)(place - begin), begin));
    const char *after = printable(format("%.*s%s", (int)(end - place), place, *end ? "..." : ""));
    const char *underline = filled(printable(format("%.*s", (int)(end - place), token_at(sources, span))), "~");
    return (Excerpt){format("%s%s", before, after), filled(before, " "), format("^%s", underline + (*underline != 0))};
}

const char *macro_defined_at(Sources *sources, Span span) {
    StringList lines = line_at(sources, span) ? source_lines(sources, span.file) : (StringList){0};
    if (!lines.items)
        return NULL;
    int first = span.line - 1;
    while (first > 0 && ends_with(lines.items[first - 1], "\\"))
        first--;
    const char *line = lines.items[first];
    size_t hash = skip_blank(line, 0), word = skip_blank(line, skip_token(line, hash));
    if (line[hash] != '#' || !starts_with(line + word, "define"))
        return NULL;
    size_t name = skip_blank(line, skip_token(line, word));
    return format("%.*s", (int)(skip_token(line, name) - name), line + name);
}
