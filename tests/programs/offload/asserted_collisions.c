// Asserted loops whose iterations meet in one element, which any order allows and running at once does not.
// parallel: weighted 5000
// serial: least
// warning: bins
#include <kiln.h>
#include <math.h>
#include <stdio.h>

KILN_COMPUTE void weighted(int n, const int *keys, int *bins) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        bins[keys[i] & 7] += bins[8];
}

/* OpenMP would give each thread its own bins, and no atomic treats NaN as fminf does. */
KILN_COMPUTE void least(int n, const int *keys, float *bins) {
#pragma omp parallel for reduction(min : bins[ : 2])
    for (int i = 0; i < n; i++)
        bins[keys[i]] = fminf(bins[keys[i]], (float)i); /* here */
}

int main(void) {
    enum { N = 5000 };
    static int keys[N], counts[9] = {[8] = 2};
    float lows[2] = {1e9f, 1e9f};
    keys[N / 2] = 1;
    weighted(N, keys, counts);
    least(N, keys, lows);
    printf("%d %d %g %g\n", counts[0], counts[1], lows[0], lows[1]);
}
