/* Remainders: the entry points for float. */
#include "f32.h"

#include "remainder.h"

float kiln_dev_fmodf(float x, float y) { return truncated_remainder(x, y); }
float kiln_dev_remainderf(float x, float y) { return remainder_of(x, y); }
float kiln_lib_remquof(float x, float y, int *quotient) { return nearest_remainder(x, y, quotient); }
