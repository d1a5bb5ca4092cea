/* Kiln: put KILN_COMPUTE on a C function and its loops run on a GPU or on every core.
 *
 * Without the translator this header alone, with no library, leaves an ordinary C program. */
#ifndef KILN_H
#define KILN_H

#include "kiln/control.h"
#include "kiln/generic.h"
#include "kiln/image.h"
#include "kiln/marks.h"
#include "kiln/sort.h"

#endif
