/* The checks with which generated C objects to a compiler that reads the source otherwise than kilnc did. */
#ifndef KILN_HOST_ASSUMPTIONS_H
#define KILN_HOST_ASSUMPTIONS_H

#include "ir/program.h"

/* About predefined macros, types and the character set. They go ahead of the user's text. */
void write_assumptions(const Program *program, Text *out);
/* Whole lines, for a branch that kilnc did not take. `line_directive` gives the error its place. */
const char *untaken_branch_text(const char *line_directive);

#endif
