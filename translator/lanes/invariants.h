/* Takes out of the loops of prepared code what does not change in them. */
#ifndef KILN_LANES_INVARIANTS_H
#define KILN_LANES_INVARIANTS_H

#include "lanes/aliasing.h"

/* Hoists values and loads, and keeps in a variable the memory that each pass stores to, as in `c[i * n + j] += x`. */
Block hoist_invariants(const Nest *nest, Block block, VarList kept);

#endif
