#include "wrapper/marks.h"

#include "base/scan.h"
#include "base/table.h"
#include "base/text.h"

#include <string.h>

static StringList tokens_in(const char *text) {
    StringList tokens = {0};
    for (size_t at = skip_blank(text, 0), end = 0; text[at]; at = skip_blank(text, end)) {
        end = text[at] == '#' ? skip_directive(text, at) : skip_token(text, at);
        if (text[at] != '#')
            PUSH(tokens, format("%.*s", (int)(end - at), text + at));
    }
    return tokens;
}

static bool is_at(StringList tokens, int at, const char *choices) {
    return at >= 0 && at < tokens.count && is_among(tokens.items[at], choices);
}

static bool is_mark(StringList tokens, int at) {
    return is_at(tokens, at, "annotate __annotate__") && is_at(tokens, at + 1, "(") &&
           is_at(tokens, at + 2, "\"compute\" \"kernel\"");
}

/* The function's name among the tokens, if the mark is on a plain prototype of one function; else null. */
static const char **prototype_name(StringList tokens, int mark) {
    int at = mark, depth = 0;
    while (at > 0 && !is_at(tokens, at - 1, "; { }"))
        at--;
    const char **name = NULL;
    for (; at < tokens.count && !is_at(tokens, at, "; { }"); at++) {
        bool is_called = is_at(tokens, at + 1, "(") && !is_at(tokens, at, "__attribute__ __attribute (");
        if (depth == 0 && (is_at(tokens, at, ",") || (is_called && name)))
            return NULL;
        if (depth == 0 && is_called)
            name = &tokens.items[at];
        depth += is_at(tokens, at, "(") - is_at(tokens, at, ")");
    }
    return is_at(tokens, at, ";") && is_at(tokens, at - 1, ")") ? name : NULL;
}

bool needs_translation(const char *preprocessed) {
    if (!strstr(preprocessed, "annotate"))
        return false;
    StringList tokens = tokens_in(preprocessed);
    Table last_uses = {0};
    FOR_EACH (token, tokens)
        *string_slot(&last_uses, token) = (void *)&tokens.items[token_at];
    for (int at = 0; at < tokens.count; at++) {
        if (!is_mark(tokens, at))
            continue;
        const char **name = prototype_name(tokens, at);
        if (!name || *string_slot(&last_uses, *name) != (void *)name)
            return true;
    }
    return false;
}

int line_of_marked_definition(const char *source) {
    const char *mark = NULL;
    for (size_t at = skip_blank(source, 0), end = 0; source[at]; at = skip_blank(source, end)) {
        end = source[at] == '#' ? skip_directive(source, at) : skip_token(source, at);
        if (mark && source[at] == '{') {
            int line = 1;
            while (source < mark)
                line += *source++ == '\n';
            return line;
        }
        if (source[at] == ';')
            mark = NULL;
        else if (is_token(source, at, "KILN_COMPUTE") || is_token(source, at, "KILN_KERNEL"))
            mark = source + at;
    }
    return 0;
}
