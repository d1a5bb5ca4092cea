/* The text is C or C++ after preprocessing. Whatever is in doubt is not a plain call, which only costs the overlap. */
#include "calls/spelling.h"

#include <ctype.h>
#include <string.h>

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80; }

/* At the closing quote, or at the end. */
static const char *end_of_literal(const char *text) {
    char quote = *text++;
    for (; *text && *text != quote; text++)
        text += text[0] == '\\' && text[1];
    return text;
}

/* Goes past the closing parenthesis. Returns -1 if there is none, or if the arguments name the function again. */
static int count_arguments(const char **text, const char *function) {
    int depth = 1, commas = 0;
    const char *first = *text + strspn(*text, " "), *at = first;
    size_t length = strlen(function);
    for (; *at && depth > 0; at += *at != '\0') {
        if (*at == '"' || *at == '\'')
            at = end_of_literal(at);
        else if (!is_name_character(at[-1]) && strncmp(at, function, length) == 0 &&
                 at[length + strspn(at + length, " ")] == '(')
            return -1;
        depth += (*at == '(' || *at == '[' || *at == '{') - (*at == ')' || *at == ']' || *at == '}');
        commas += depth == 1 && *at == ',';
    }
    *text = at;
    return depth > 0 ? -1 : *first == ')' ? 0 : commas + 1;
}

bool kiln_spells_call(const char *text, const char *function, int argument_count) {
    text += strspn(text, "( :");
    size_t length = strlen(function);
    if (strncmp(text, function, length) != 0)
        return false;
    text += length + strspn(text + length, ") ");
    if (*text != '(')
        return false;
    text++;
    if (count_arguments(&text, function) != argument_count)
        return false;
    return text[strspn(text, ") ")] == '\0';
}
