/* Compute functions for calls_test.c. */
#include "kernels.h"

KILN_COMPUTE void add(int n, const float *a, const float *b, float *sum) {
    for (int i = 0; i < n; i++)
        sum[i] = a[i] + b[i];
}

KILN_COMPUTE float total(int n, const float *x) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

KILN_COMPUTE void collatz(int n, int first, int *steps) {
    for (int i = 0; i < n; i++) {
        int count = 0;
        for (long x = first + i; x > 1; x = x % 2 ? 3 * x + 1 : x / 2)
            count++;
        steps[i] = count;
    }
}

KILN_COMPUTE void churn(int n, int rounds, unsigned *x) {
    for (int i = 0; i < n; i++) {
        unsigned value = x[i];
        for (int round = 0; round < rounds; round++)
            value = 3 * value + 1;
        x[i] = value;
    }
}
