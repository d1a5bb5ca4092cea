/* Seeded inputs for the workloads. */
#include "support/common.h"
#include "workload.h"

#include <math.h>

void fill_shuffled(void *data, int count, unsigned seed) {
    uint32_t *values = data, mask = (uint32_t)count - 1;
    for (int i = 0; i < count; i++) {
        /* Each step is one-to-one on the bits of the mask. */
        uint32_t value = ((uint32_t)i * 2654435761u + seed) & mask;
        value ^= value >> 7;
        values[i] = value * 2246822519u & mask;
    }
}

void fill_whole_floats(void *data, int count, unsigned seed) {
    float *values = data;
    for (int i = 0; i < count; i++)
        values[i] = floorf(5 * random_fraction(&seed)) - 2;
}

void fill_floats(void *data, int count, unsigned seed) {
    float *values = data;
    for (int i = 0; i < count; i++)
        values[i] = 0.1f + 6 * random_fraction(&seed);
}

void fill_row_starts(void *data, int count, unsigned seed) {
    int *starts = data;
    for (int i = 0; i < count; i++)
        starts[i] = i * SPMV_MEAN_ROW + (i % 2 ? (int)(25 * random_fraction(&seed)) - 12 : 0);
}

void fill_columns(void *data, int count, unsigned seed) {
    int *columns = data, rows = count / SPMV_MEAN_ROW;
    for (int k = 0; k < count; k++)
        columns[k] = (k / SPMV_MEAN_ROW + (int)(8192 * random_fraction(&seed)) - 4096) & (rows - 1);
}

void fill_twiddles(void *data, int count, unsigned seed) {
    (void)seed;
    float *values = data;
    for (int k = 0; k < count / 2; k++) {
        values[2 * k] = (float)cos(2 * M_PI * k / count);
        values[2 * k + 1] = (float)-sin(2 * M_PI * k / count);
    }
}
