/* Two facts that libclang has no function for, read from the syntax tree's own nodes. Each is checked against what
 * libclang does say, and is unknown with a version of clang whose nodes may be laid out otherwise. */
#ifndef KILN_FRONT_HIDDEN_H
#define KILN_FRONT_HIDDEN_H

#include "front/cursor.h"

/* Which of its `count` associations a _Generic selects, or -1. */
int hidden_selection(CXCursor generic, int count);
/* The type in `sizeof(type)`, as written; invalid for `sizeof expression`. */
CXType hidden_operand_type(CXCursor size);

#endif
