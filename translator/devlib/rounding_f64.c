/* Rounding to whole numbers: the entry points for double. */
#include "f64.h"

#include "rounding.h"

double kiln_dev_floor(double x) { return round_down(x); }
double kiln_dev_ceil(double x) { return round_up(x); }
double kiln_dev_trunc(double x) { return round_to_zero(x); }
double kiln_dev_round(double x) { return round_half_away(x); }
double kiln_dev_rint(double x) { return round_to_even(x); }
double kiln_dev_nearbyint(double x) { return round_to_even(x); }
double kiln_lib_roundeven(double x) { return round_to_even(x); }
long kiln_dev_lrint(double x) { return (long)round_to_even(x); }
long long kiln_dev_llrint(double x) { return (long long)round_to_even(x); }
long kiln_dev_lround(double x) { return (long)round_half_away(x); }
long long kiln_dev_llround(double x) { return (long long)round_half_away(x); }
double kiln_lib_modf(double x, double *whole) { return split_fraction(x, whole); }
