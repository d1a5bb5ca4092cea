/* Kiln: put KILN_COMPUTE on a C function and its loops run on a GPU or on every core.
 *
 * Without the translator this header alone, with no library, leaves an ordinary C program. */
#ifndef KILN_H
#define KILN_H

/* A strict C89 program may include this, though it cannot use the launch macros. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wvariadic-macros"

#include <stddef.h>

/* The runtime was built with no packing. */
#pragma pack(push, 16)

#include "kiln/hide_macros.h"

#include "kiln/atomic.h"
#include "kiln/control.h"
#include "kiln/generic.h"
#include "kiln/grid.h"
#include "kiln/image.h"
#include "kiln/marks.h"
#include "kiln/random.h"
#include "kiln/scale.h"
#include "kiln/sort.h"

KILN_RESTORE_MACROS

#pragma pack(pop)
#pragma GCC diagnostic pop

#endif
