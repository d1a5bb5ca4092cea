/* Exponentials and hyperbolic functions: the entry points for float. */
#include "f32.h"

#include "exp.h"

float kiln_dev_expm1f(float x) { return expm1_of(x); }

FAST_GLSL("return exp(x);")
float kiln_dev_expf(float x) { return exp_of(x); }

FAST_GLSL("return exp2(x);")
float kiln_dev_exp2f(float x) { return exp2_of(x); }

FAST_GLSL("return pow(10.0, x);")
float kiln_lib_exp10f(float x) { return exp10_of(x); }

FAST_GLSL("return sinh(x);")
float kiln_dev_sinhf(float x) { return sinh_of(x); }

FAST_GLSL("return cosh(x);")
float kiln_dev_coshf(float x) { return cosh_of(x); }

FAST_GLSL("return tanh(clamp(x, -10.0, 10.0));")
float kiln_dev_tanhf(float x) { return tanh_of(x); }
