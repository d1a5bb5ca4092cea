/* Division, the square root and fma: the entry points for double. */
#include "f64.h"

#include "exact.h"

FAST_GLSL("return a / b;")
double kiln_op_divide_f64(double a, double b) { return exact_divide(a, b); }

double kiln_dev_sqrt(double x) { return exact_sqrt(x); }
double kiln_dev_fma(double a, double b, double c) { return exact_fma(a, b, c); }
