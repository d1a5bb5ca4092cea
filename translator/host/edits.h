/* Changes to the user's text. Every line keeps its number, and text that follows an insertion its column. */
#ifndef KILN_HOST_EDITS_H
#define KILN_HOST_EDITS_H

#include "ir/program.h"

typedef struct {
    const SourceFile *source; /* the main file */
    Table by_file;
    Table written; /* the files that have been */
    int count;
} Edits;

/* Insertions at one place come out in the order in which they were made. */
void insert_text(Edits *edits, SourceFile *file, size_t offset, const char *text);
/* Ahead of the others at this place: for the end of something that lies within what they end. */
void insert_text_first(Edits *edits, SourceFile *file, size_t offset, const char *text);
/* Insertions inside the range go with it. */
void erase_text(Edits *edits, TextRange range);
/* Writes the file, edited, with the user's headers in place of their #includes. */
void write_edited(Edits *edits, SourceFile *file, Text *out);
bool has_pragma_once(const SourceFile *file);

#endif
