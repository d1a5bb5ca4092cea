/* Logarithms and inverse hyperbolic functions: the entry points for double. */
#include "f64.h"

#include "log.h"

double kiln_dev_log1p(double x) { return log1p_of(x); }
double kiln_dev_log(double x) { return log_of(x); }
double kiln_dev_log2(double x) { return log2_of(x); }
double kiln_dev_log10(double x) { return log10_of(x); }
double kiln_dev_asinh(double x) { return asinh_of(x); }
double kiln_dev_acosh(double x) { return acosh_of(x); }
double kiln_dev_atanh(double x) { return atanh_of(x); }
