/* The text that marked functions depend on: their own, that of all they name, and the macros in all of it. */
#ifndef KILN_FRONT_REACH_H
#define KILN_FRONT_REACH_H

#include "front/unit.h"

typedef struct {
    TextRange text;
    bool is_marked; /* a marked function's own */
} ReachedText;

typedef struct {
    Front *front;
    const Table *macros; /* MacroTexts by name */
    Table names;         /* every word in the text, also in branches that were skipped */
    Table seen;          /* declarations */
    LIST(ReachedText) texts;
    bool has_non_ascii_text;
} Reach;

/* Each definition of a macro in the user's files, in whichever branch. It starts after the name. */
typedef LIST(TextRange) MacroTexts;

void add_macro_definitions(Table *macros, SourceFile *file);
void reach_declaration(Reach *reach, CXCursor declaration);
bool is_reached(Reach *reach, const char *name);

#endif
