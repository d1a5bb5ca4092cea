/* The lines of source files, as they are shown to people. */
#ifndef KILN_BASE_EXCERPT_H
#define KILN_BASE_EXCERPT_H

#include "base/span.h"
#include "base/table.h"
#include "base/text.h"

typedef struct {
    Table lines; /* a StringList by path */
} Sources;

/* Without their endings. Empty if the file cannot be read. */
StringList source_lines(Sources *sources, const char *path);

typedef struct {
    const char *line;   /* null if there is none; the part around the place, if it is long */
    const char *indent; /* leads up to the place */
    const char *caret;  /* underlines the token there */
} Excerpt;

Excerpt excerpt_at(Sources *sources, Span span);
/* The column in characters, where the span counts bytes. */
int character_column(Sources *sources, Span span);
/* The name in the #define that holds this place, or null. */
const char *macro_defined_at(Sources *sources, Span span);

/* Valid UTF-8 with no control characters but tabs. Bytes that are not UTF-8 are taken for Latin-1. */
const char *printable(const char *text);

#endif
