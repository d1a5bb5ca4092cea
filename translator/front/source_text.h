/* Where statements and expressions stand in the user's text, with macros taken as written. */
#ifndef KILN_FRONT_SOURCE_TEXT_H
#define KILN_FRONT_SOURCE_TEXT_H

#include "front/unit.h"

/* Covers whole macro uses. The file is null if the text is not all in one of the user's files. */
TextRange text_of(Front *front, CXCursor cursor);
/* The same, with the semicolon that ends a statement. */
TextRange statement_text(Front *front, CXCursor statement);
/* Whether the location is in a file's own text, and no part of a macro's use. */
bool is_written_out(CXSourceLocation location);

/* Sets `is_spliceable` throughout an outline. */
void find_spliceable(Outline *body);

#endif
