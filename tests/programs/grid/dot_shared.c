// A dot product by a grid-stride loop and a tree in shared memory.
// parallel: dot 8192
// lanes: dot
#include <kiln.h>
#include <stdio.h>

enum { N = 33 * 1024, GROUPS = 32, THREADS = 256 };

KILN_KERNEL void dot(int n, const float *a, const float *b, float *partial) {
    KILN_SHARED float cache[THREADS];
    int t = kiln_local_id(0);
    float sum = 0;
    for (int i = kiln_global_id(0); i < n; i += kiln_group_size(0) * kiln_group_count(0))
        sum += a[i] * b[i];
    cache[t] = sum;
    kiln_barrier();
    for (int half = kiln_group_size(0) / 2; half > 0; half /= 2) {
        if (t < half)
            cache[t] += cache[t + half];
        kiln_barrier();
    }
    if (t == 0)
        partial[kiln_group_id(0)] = cache[0];
}

int main(void) {
    static float a[N], b[N];
    float partial[GROUPS];
    for (int i = 0; i < N; i++) {
        a[i] = (float)(i % 13);
        b[i] = (float)(i % 5) - 1;
    }
    if (KILN_LAUNCH(dot(N, a, b, partial), .groups = {GROUPS}, .threads = {THREADS}) != KILN_OK)
        return 1;
    for (int g = 0; g < GROUPS; g++)
        printf("%d\n", (int)partial[g]);
}
