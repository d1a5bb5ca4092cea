// glslang's complaint about a GLSL body points at the user's line.
// error: no_such_function
#include <kiln.h>

KILN_GLSL("return no_such_function(x);") /* here */
static float twice(float x) { return 2 * x; }

KILN_COMPUTE void double_all(int n, float *x) {
    for (int i = 0; i < n; i++)
        x[i] = twice(x[i]);
}
