/* Recovers the dimensions of arrays from flat addresses: `a[i * n + j]` has the subscripts i and j.
 *
 * This is a guess, and a safe one. The proofs use the subscripts, and a test at the call shows that different
 * subscripts mean different bytes. */
#ifndef KILN_ANALYSIS_AXES_H
#define KILN_ANALYSIS_AXES_H

#include "analysis/run.h"

/* Sets each access's `table`, `family` and `axes`, and finds what is relied on.
 * One whose table cannot be told loses its base. */
void find_axes(Run *run);

bool is_in_frame(const Access *access); /* or in the group's memory */
bool is_in_shared(const Access *access);
/* Whether an address depends on more than counters and the host's values. */
bool is_data_dependent(const Access *access);

#endif
