/* Sine, cosine and tangent: the entry points for double. */
#include "f64.h"

#include "trig.h"

void kiln_lib_sincos(double x, double *sine, double *cosine) { sincos_of(x, sine, cosine); }
double kiln_dev_sin(double x) { return sin_of(x); }
double kiln_dev_cos(double x) { return cos_of(x); }
double kiln_dev_tan(double x) { return tan_of(x); }
