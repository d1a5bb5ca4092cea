// A sort between two nests works on the device's copies: only x goes up, and only the gaps come back.
// parallel: gaps 20000
// up: 81000
// down: 81000
#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 20000 };

KILN_COMPUTE static void gaps(int n, const int *x, int *gap) {
    int *keys = calloc((size_t)n, sizeof *keys);
    int *origins = calloc((size_t)n, sizeof *origins);
    for (int i = 0; i < n; i++) {
        keys[i] = x[i] % 100003;
        origins[i] = i;
    }
    kiln_sort_by_key(keys, origins, (size_t)n);
    for (int i = 0; i < n - 1; i++)
        gap[i] = (keys[i + 1] - keys[i]) * N + origins[i];
    free(keys);
    free(origins);
}

int main(void) {
    static int x[N], gap[N - 1];
    for (int i = 0; i < N; i++)
        x[i] = (i - 9000) * (i % 977);
    gaps(N, x, gap);
    unsigned hash = 0;
    for (int i = 0; i < N - 1; i++)
        hash = hash * 31 + (unsigned)gap[i];
    printf("%u\n", hash);
}
