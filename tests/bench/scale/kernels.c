#include "kernels.h"

#include <kiln.h>

KILN_COMPUTE void scale_and_shift(int64_t n, const float *x, float *y) {
    for (int64_t i = 0; i < n; i++)
        y[i] = 2 * x[i] + 1;
}

KILN_COMPUTE void step_words(int64_t n, uint64_t *x) {
    for (int64_t i = 0; i < n; i++)
        x[i] += (uint64_t)i;
}

KILN_COMPUTE void step_bytes(int64_t n, uint8_t *x) {
    for (int64_t i = 0; i < n; i++)
        x[i] += (uint8_t)(i + (i >> 30));
}
