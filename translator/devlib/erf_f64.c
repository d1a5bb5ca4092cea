/* The error functions: the entry points for double. */
#include "f64.h"

#include "erf.h"

double kiln_dev_erf(double x) { return erf_of(x); }
double kiln_dev_erfc(double x) { return erfc_of(x); }
