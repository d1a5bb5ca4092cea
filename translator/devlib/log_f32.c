/* Logarithms and inverse hyperbolic functions: the entry points for float. */
#include "f32.h"

#include "log.h"

float kiln_dev_log1pf(float x) { return log1p_of(x); }

FAST_GLSL("return log(x);")
float kiln_dev_logf(float x) { return log_of(x); }

FAST_GLSL("return log2(x);")
float kiln_dev_log2f(float x) { return log2_of(x); }

FAST_GLSL("return log2(x) / log2(10.0);")
float kiln_dev_log10f(float x) { return log10_of(x); }

FAST_GLSL("return asinh(x);")
float kiln_dev_asinhf(float x) { return asinh_of(x); }

FAST_GLSL("return acosh(x);")
float kiln_dev_acoshf(float x) { return acosh_of(x); }

FAST_GLSL("return atanh(x);")
float kiln_dev_atanhf(float x) { return atanh_of(x); }
