/* The limits that each kind of atom has by its definition. */
#ifndef KILN_ANALYSIS_LIMITS_H
#define KILN_ANALYSIS_LIMITS_H

#include "analysis/bounds.h"

/* In terms of earlier atoms; null if there is none. */
const Poly *own_limit(Bounder *bounder, const Context *context, const Atom *atom, bool is_upper);

#endif
