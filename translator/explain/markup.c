#include "explain/markup.h"

#include "base/scan.h"

#include <ctype.h>
#include <string.h>

static const char keywords[] =
    "auto bool break case char const continue default do double else enum extern float for goto if inline int layout "
    "long register restrict return shared short signed sizeof static struct switch typedef uint uniform union "
    "unsigned void volatile while int64_t uint64_t size_t precise buffer";

const char *escaped(const char *text) {
    Text out = {0};
    for (const char *at = printable(text); *at; at++) {
        if (strchr("&<>\"'", *at))
            text_add(&out, format("&#%d;", *at));
        else
            text_append(&out, at, 1);
    }
    return text_string(&out);
}

/* The element that styles the token, or null. */
static const char *element_for(const char *token) {
    if (starts_with(token, "/*") || starts_with(token, "//"))
        return "i";
    if (starts_with(token, "KILN_"))
        return "em";
    if (*token == '"' || *token == '\'' || isdigit((unsigned char)*token))
        return "u";
    return is_among(token, keywords) ? "b" : NULL;
}

StringList highlighted(StringList lines) {
    const char *text = format("%s\n", join(lines, "\n"));
    StringList out = {0};
    Text line = {0};
    for (size_t at = 0, end = 0; text[at] && out.count < lines.count; at = end) {
        end = skip_token(text, at);
        const char *token = format("%.*s", (int)(end - at), text + at), *element = element_for(token);
        /* A comment may span lines. */
        for (size_t length = 0; *token; token += length + (token[length] != '\0')) {
            length = strcspn(token, "\n");
            const char *part = escaped(format("%.*s", (int)length, token));
            text_add(&line, element && length ? format("<%s>%s</%s>", element, part, element) : part);
            if (token[length]) {
                PUSH(out, text_string(&line));
                line = (Text){0};
            }
        }
    }
    return out;
}
