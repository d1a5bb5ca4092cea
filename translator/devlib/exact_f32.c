/* Division, the square root and fma: the entry points for float. */
#include "f32.h"

#include "exact.h"

FAST_GLSL("return a / b;")
float kiln_op_divide_f32(float a, float b) { return exact_divide(a, b); }

FAST_GLSL("return sqrt(x);")
float kiln_dev_sqrtf(float x) { return exact_sqrt(x); }

FAST_GLSL("return fma(a, b, c);")
float kiln_dev_fmaf(float a, float b, float c) { return exact_fma(a, b, c); }
