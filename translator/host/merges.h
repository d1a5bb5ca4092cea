/* Tells the runtime which atomic updates it may make on several copies of an array, and merge afterwards. */
#ifndef KILN_HOST_MERGES_H
#define KILN_HOST_MERGES_H

#include "plan/plan.h"

/* What to add to the access's flags, starting with " | ", or nothing. */
const char *merge_flags(const Footprint *footprint, const Access *access);

#endif
