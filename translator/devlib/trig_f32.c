/* Sine, cosine and tangent: the entry points for float. */
#include "f32.h"

#include "trig.h"

void kiln_lib_sincosf(float x, float *sine, float *cosine) { sincos_of(x, sine, cosine); }

FAST_GLSL("return sin(x);")
float kiln_dev_sinf(float x) { return sin_of(x); }

FAST_GLSL("return cos(x);")
float kiln_dev_cosf(float x) { return cos_of(x); }

FAST_GLSL("return tan(x);")
float kiln_dev_tanf(float x) { return tan_of(x); }
