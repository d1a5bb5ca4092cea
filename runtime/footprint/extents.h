/* The extents that a thread's running compute functions have declared. */
#ifndef KILN_EXTENTS_H
#define KILN_EXTENTS_H

#include "base/spans.h"

/* `depth` is the declaring function's place among the thread's frames. */
/* Replaces one of the same address, name and depth. With no name it replaces none. */
void kiln_declare_extent(Span extent, const char *name, size_t depth);
/* Ends those declared at this depth or deeper. */
void kiln_end_extents(size_t depth);
void kiln_free_extents(void);

/* Pushes all that are in force. */
void kiln_push_extents(Spans *spans);

#endif
