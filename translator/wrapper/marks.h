/* Tells whether kilnc has anything to do in a file. */
#ifndef KILN_WRAPPER_MARKS_H
#define KILN_WRAPPER_MARKS_H

#include <stdbool.h>

/* False if it has no mark, or marks only on prototypes of functions that it neither defines nor uses. */
bool needs_translation(const char *preprocessed);

/* In a source that is not preprocessed: the line of the first mark on a definition, or 0. */
int line_of_marked_definition(const char *source);

#endif
