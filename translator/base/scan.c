#include "base/scan.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

static bool ends_line(char c) { return c == '\n' || c == '\r'; }

static size_t skip_splice(const char *text, size_t at) {
    if (text[at] != '\\')
        return at;
    size_t next = at + 1 + strspn(text + at + 1, " \t");
    return ends_line(text[next]) ? next + 1 + starts_with(text + next, "\r\n") : at;
}

bool starts_line(const char *text, size_t at) {
    while (at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t'))
        at--;
    return at == 0 || ends_line(text[at - 1]);
}

static size_t skip_comment(const char *text, size_t at) {
    if (starts_with(text + at, "/*")) {
        const char *end = strstr(text + at + 2, "*/");
        return end ? (size_t)(end - text) + 2 : at + strlen(text + at);
    }
    if (starts_with(text + at, "//"))
        while (text[at] && !ends_line(text[at]))
            at = skip_splice(text, at) > at ? skip_splice(text, at) : at + 1;
    return at;
}

size_t skip_blank(const char *text, size_t at) {
    for (;;) {
        size_t next = isspace((unsigned char)text[at]) ? at + 1 : skip_comment(text, skip_splice(text, at));
        if (next == at)
            return at;
        at = next;
    }
}

static size_t skip_literal(const char *text, size_t at) {
    char quote = text[at++];
    while (text[at] && text[at] != quote && !ends_line(text[at]))
        at = skip_splice(text, at) > at ? skip_splice(text, at) : at + 1 + (text[at] == '\\' && text[at + 1]);
    return at + (text[at] == quote);
}

size_t skip_token(const char *text, size_t at) {
    size_t next = skip_comment(text, skip_splice(text, at));
    if (next > at)
        return next;
    if (text[at] == '"' || text[at] == '\'')
        return skip_literal(text, at);
    for (size_t part = at; is_name_character(text[part]); part = skip_splice(text, next))
        next = part + 1;
    return next > at ? next : at + (text[at] != '\0');
}

const char *token_text(const char *text, size_t at) {
    Text token = {0};
    for (size_t end = skip_token(text, at), next = 0; at < end; at = next) {
        next = skip_splice(text, at);
        if (next == at)
            text_append(&token, text + next++, 1);
    }
    return text_string(&token);
}

bool is_token(const char *text, size_t at, const char *word) {
    return text[at] == *word && equal(token_text(text, at), word);
}

size_t skip_brackets(const char *text, size_t at) {
    int depth = 0;
    do {
        depth += (text[at] == '(') - (text[at] == ')');
        at = skip_token(text, at);
    } while (depth > 0 && text[at]);
    return at;
}

size_t skip_directive(const char *text, size_t at) {
    while (text[at] && !ends_line(text[at]))
        at = skip_token(text, at);
    return at;
}
