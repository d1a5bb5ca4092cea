/* Powers and roots: the entry points for double. */
#include "f64.h"

#include "power.h"

double kiln_dev_cbrt(double x) { return cbrt_of(x); }
double kiln_dev_pow(double x, double y) { return pow_of(x, y); }
double kiln_dev_hypot(double x, double y) { return hypot_of(x, y); }
