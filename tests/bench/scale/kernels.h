/* The work that the parts time. */
#ifndef BENCH_SCALE_KERNELS_H
#define BENCH_SCALE_KERNELS_H

#include <stdint.h>

void scale_and_shift(int64_t n, const float *x, float *y);
void step_words(int64_t n, uint64_t *x);
void step_bytes(int64_t n, uint8_t *x);

#endif
