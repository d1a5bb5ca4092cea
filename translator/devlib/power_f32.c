/* Powers and roots: the entry points for float. */
#include "f32.h"

#include "power.h"

float kiln_dev_cbrtf(float x) { return cbrt_of(x); }

FAST_GLSL("float size = pow(abs(x), y); return y == 0.0 ? 1.0 : x < 0.0 && mod(y, 2.0) == 1.0 ? -size : size;")
float kiln_dev_powf(float x, float y) { return pow_of(x, y); }

FAST_GLSL("return length(vec2(x, y));")
float kiln_dev_hypotf(float x, float y) { return hypot_of(x, y); }
