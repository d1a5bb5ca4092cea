/* Inverse trigonometric functions: the entry points for float. */
#include "f32.h"

#include "inverse_trig.h"

FAST_GLSL("return asin(x);")
float kiln_dev_asinf(float x) { return asin_of(x); }

FAST_GLSL("return acos(x);")
float kiln_dev_acosf(float x) { return acos_of(x); }

FAST_GLSL("return atan(x);")
float kiln_dev_atanf(float x) { return atan2_of(x, 1); }

FAST_GLSL("return atan(y, x);")
float kiln_dev_atan2f(float y, float x) { return atan2_of(y, x); }
