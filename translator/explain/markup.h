/* Text and code as HTML. */
#ifndef KILN_EXPLAIN_MARKUP_H
#define KILN_EXPLAIN_MARKUP_H

#include "base/excerpt.h"

/* Safe in an element and in a quoted attribute. */
const char *escaped(const char *text);
/* Each line of C or GLSL, escaped and coloured. */
StringList highlighted(StringList lines);

/* statement_ends.c: the start lies on a line of its file. `listings` is a cache, and starts empty. */
int last_line_of_statement(Table *listings, Sources *sources, Span start);

/* page_assets.c */
extern const char page_style[], page_script[];

#endif
