/* The gamma functions: the entry points for double. */
#include "f64.h"

#include "gamma.h"

double kiln_dev_tgamma(double x) { return tgamma_of(x); }
double kiln_dev_lgamma(double x) { return lgamma_of(x); }
double kiln_lib_lgamma_r(double x, int *sign) { return lgamma_with_sign(x, sign); }
