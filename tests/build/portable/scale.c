#include "kernels.h"

void scale(int n, int *x) {
    for (int i = 0; i < n; i++)
        x[i] = x[i] * FACTOR;
}
