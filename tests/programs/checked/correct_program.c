// A correct program that comes close to every check and trips none.
// Optimising its large shaders would take lavapipe most of the time.
// env: GALLIVM_PERF=nopt
// flags: --check
// parallel: classify 5003
// parallel: group_sums 512
#include <kiln.h>
#include <stdio.h>

enum { N = 5003, COUNT = 16, GROUPS = 4, THREADS = 128 };

KILN_COMPUTE int classify(int n, const int *to, const int *x, const int *palette, int count, int *out, int *seen) {
    KILN_EXTENT(palette, count);
    KILN_EXTENT(out, n);
    int small = 0;
    KILN_PARALLEL
    for (int i = 0; i < n; i++) {
        int tally[8] = {0}, index = x[i] % 20, divisor = x[i] % 5;
        for (int k = 0; k < 3; k++)
            tally[x[i] >> 3 * k & 7]++;                   /* reaches the last element */
        int colour = index < count ? palette[index] : -1; /* shared reads; the bad index is never used */
        out[to[i]] = colour + tally[7];
        out[to[i]] += divisor ? x[i] / divisor : 0; /* the same iteration again; never by zero */
        kiln_atomic_add(seen, index);               /* atomics may collide */
    }
    for (int i = 0; i < n / 2; i++) /* a later loop may read any of it */
        small += out[2 * i] < 100;
    return small;
}

KILN_KERNEL void group_sums(const int *x, int *sums) {
    KILN_SHARED int cache[THREADS];
    int t = kiln_local_id(0);
    cache[t] = x[kiln_global_id(0)];
    kiln_barrier();
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (t < half)
            cache[t] += cache[t + half];
        kiln_barrier();
    }
    sums[kiln_global_id(0)] = cache[0] + t; /* every thread reads one element */
}

int main(void) {
    static int to[N], x[N], out[N], palette[COUNT], sums[GROUPS * THREADS];
    for (int i = 0; i < N; i++) {
        to[i] = i * 7 % N;
        x[i] = i * 613 % 4099;
        palette[i % COUNT] = i % 97;
    }
    for (int round = 0; round < 2; round++) { /* one call's writes do not count against the next */
        int seen = 0, small = classify(N, to, x, palette, COUNT, out, &seen);
        if (KILN_LAUNCH(group_sums(out, sums), .groups = {GROUPS}, .threads = {THREADS}) != KILN_OK)
            return 1;
        unsigned hash = 0;
        for (int i = 0; i < N; i++) {
            hash = (hash * 31 + out[i]) * 31 + sums[i % (GROUPS * THREADS)];
            to[i] = N - 1 - to[i];
        }
        printf("%d %d %u\n", seen, small, hash);
    }
}
