/* Kernels that pass over their data once. */
#include "kernels.h"

#include <math.h>

KILN_COMPUTE void vector_add(int n, const float *a, const float *b, float *sum) {
    OMP(parallel for)
    for (int i = 0; i < n; i++)
        sum[i] = a[i] + b[i];
}

KILN_COMPUTE void transcendental_map(int n, const float *x, float *y) {
    OMP(parallel for)
    for (int i = 0; i < n; i++)
        y[i] = sinf(x[i]) * expf(-x[i]) + logf(x[i]);
}

KILN_COMPUTE float dot_product(int n, const float *a, const float *b) {
    float sum = 0;
    OMP(parallel for reduction(+ : sum))
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

KILN_COMPUTE void matvec(int rows, int columns, const float *a, const float *x, float *y) {
    OMP(parallel for)
    for (int i = 0; i < rows; i++) {
        float sum = 0;
        for (int j = 0; j < columns; j++)
            sum += a[i * columns + j] * x[j];
        y[i] = sum;
    }
}

KILN_COMPUTE void sparse_matvec(int rows, const int *starts, const int *columns, const float *values, const float *x,
                                float *y) {
    OMP(parallel for)
    for (int i = 0; i < rows; i++) {
        float sum = 0;
        for (int k = starts[i]; k < starts[i + 1]; k++)
            sum += values[k] * x[columns[k]];
        y[i] = sum;
    }
}
