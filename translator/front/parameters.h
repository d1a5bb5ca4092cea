/* Whether a compute function can be called later, by another thread, with saved parameters. */
#ifndef KILN_FRONT_PARAMETERS_H
#define KILN_FRONT_PARAMETERS_H

#include "front/cursor.h"
#include "ir/program.h"

/* Sets `can_move` and `saved_types`. */
void find_saved_types(ComputeFunction *compute, CXCursor definition);

#endif
