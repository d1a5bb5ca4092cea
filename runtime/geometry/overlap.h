/* Whether strided boxes share bytes. The answers are exact, except that a search that takes too long says they may. */
#ifndef KILN_OVERLAP_H
#define KILN_OVERLAP_H

#include "geometry/lattice.h"

bool kiln_may_overlap(const Lattice *a, const Lattice *b);

/* Whether two boxes at one pointer have the same strides, and name the same byte only by the same choice of x. */
bool kiln_in_place(const kiln_rt_box *a, const kiln_rt_box *b);

#endif
