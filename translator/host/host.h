/* Writes the translated file: the kernels and their descriptors, then the user's text with the launches spliced in. */
#ifndef KILN_HOST_HOST_H
#define KILN_HOST_HOST_H

#include "plan/plan.h"

/* `macros` are the command line's -D and -U, which the file repeats so that it needs no flags of its own. */
Text write_translation(const Plan *plan, StringList macros, Diagnostics *diagnostics);

#endif
