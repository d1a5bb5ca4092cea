/* Exponentials and hyperbolic functions: the entry points for double. */
#include "f64.h"

#include "exp.h"

double kiln_dev_expm1(double x) { return expm1_of(x); }
double kiln_dev_exp(double x) { return exp_of(x); }
double kiln_dev_exp2(double x) { return exp2_of(x); }
double kiln_lib_exp10(double x) { return exp10_of(x); }
double kiln_dev_sinh(double x) { return sinh_of(x); }
double kiln_dev_cosh(double x) { return cosh_of(x); }
double kiln_dev_tanh(double x) { return tanh_of(x); }
