/* Inverse trigonometric functions: the entry points for double. */
#include "f64.h"

#include "inverse_trig.h"

double kiln_dev_asin(double x) { return asin_of(x); }
double kiln_dev_acos(double x) { return acos_of(x); }
double kiln_dev_atan(double x) { return atan2_of(x, 1); }
double kiln_dev_atan2(double y, double x) { return atan2_of(y, x); }
