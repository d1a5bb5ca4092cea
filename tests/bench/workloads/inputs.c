/* Seeded inputs for the workloads. */
#include "support/common.h"
#include "workload.h"

#include <math.h>

void fill_shuffled(void *data, int count) {
    uint32_t *values = data, mask = (uint32_t)count - 1;
    for (int i = 0; i < count; i++) {
        /* Each step is one-to-one on the bits of the mask. */
        uint32_t value = ((uint32_t)i * 2654435761u + 1) & mask;
        value ^= value >> 7;
        values[i] = value * 2246822519u & mask;
    }
}

void fill_whole_floats(void *data, int count) {
    float *values = data;
    unsigned seed = 1;
    for (int i = 0; i < count; i++)
        values[i] = floorf(5 * random_fraction(&seed)) - 2;
}

void fill_floats(void *data, int count) {
    float *values = data;
    unsigned seed = 1;
    for (int i = 0; i < count; i++)
        values[i] = 0.1f + 6 * random_fraction(&seed);
}
