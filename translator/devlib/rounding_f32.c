/* Rounding to whole numbers: the entry points for float. */
#include "f32.h"

#include "rounding.h"

float kiln_dev_floorf(float x) { return round_down(x); }
float kiln_dev_ceilf(float x) { return round_up(x); }
float kiln_dev_truncf(float x) { return round_to_zero(x); }
float kiln_dev_roundf(float x) { return round_half_away(x); }
float kiln_dev_rintf(float x) { return round_to_even(x); }
float kiln_dev_nearbyintf(float x) { return round_to_even(x); }
float kiln_lib_roundevenf(float x) { return round_to_even(x); }
long kiln_dev_lrintf(float x) { return (long)round_to_even(x); }
long long kiln_dev_llrintf(float x) { return (long long)round_to_even(x); }
long kiln_dev_lroundf(float x) { return (long)round_half_away(x); }
long long kiln_dev_llroundf(float x) { return (long long)round_half_away(x); }
float kiln_lib_modff(float x, float *whole) { return split_fraction(x, whole); }
