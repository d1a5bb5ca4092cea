/* Writes out the macros that define whole compute functions, or declare static variables that kernels use, so that
 * there is text to splice into. */
#ifndef KILN_FRONT_MACROS_H
#define KILN_FRONT_MACROS_H

#include "front/unit.h"

/* Parses the source again if there are any. It stays as it was unless the result means the same. */
void write_out_macros(Front *front);

#endif
