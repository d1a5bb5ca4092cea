// glslang's complaint about a GLSL body is reported at the user's line.
// error: halve
#include <kiln.h>

KILN_GLSL("return halve(x);") static float middle(float x) { return x / 2; } /* here */

KILN_COMPUTE void apply(int n, float *x) {
    for (int i = 0; i < n; i++)
        x[i] = middle(x[i]);
}
