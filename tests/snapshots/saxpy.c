// The simplest nest: its pointers are only followed, so the kernel is handed device addresses.
#include <kiln.h>

KILN_COMPUTE void saxpy(int n, float a, const float *x, float *y) {
    for (int i = 0; i < n; i++)
        y[i] = a * x[i] + y[i];
}
