/* Remainders: the entry points for double. */
#include "f64.h"

#include "remainder.h"

double kiln_dev_fmod(double x, double y) { return truncated_remainder(x, y); }
double kiln_dev_remainder(double x, double y) { return remainder_of(x, y); }
double kiln_lib_remquo(double x, double y, int *quotient) { return nearest_remainder(x, y, quotient); }
