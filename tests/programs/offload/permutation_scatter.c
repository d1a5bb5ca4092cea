// Scatters asserted parallel in three spellings; slots that no iteration names keep their contents.
// parallel: scatter 100003
// parallel: invert 70000
// parallel: scatter_bytes 70000
#include <kiln.h>
#include <stdio.h>

KILN_COMPUTE void scatter(int n, const int *to, const int *x, int *out) {
    KILN_EXTENT(out, n);
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        out[to[i]] = x[i];
}

KILN_COMPUTE void invert(int n, const int *to, int slots, int from[slots]) {
#pragma omp target teams distribute parallel for map(to : to[0 : n]) map(tofrom : from[0 : slots])
    for (int i = 0; i < n; i++)
        from[to[i]] = i;
}

KILN_COMPUTE void scatter_bytes(int n, const int *to, const int *x, int slots, unsigned char out[slots]) {
#pragma acc parallel loop copyin(to[0 : n], x[0 : n]) copy(out[0 : slots])
    for (int i = 0; i < n; i++)
        out[to[i]] = (unsigned char)x[i];
}

int main(void) {
    enum { N = 100003, SOME = 70000 }; /* N is a prime, so that `to` is a permutation */
    static int to[N], x[N], out[N], from[N];
    static unsigned char bytes[N];
    for (int i = 0; i < N; i++) {
        to[i] = (i * 7919 + 5) % N;
        x[i] = i * 613 % 65521;
        from[i] = -i;
        bytes[i] = (unsigned char)(i % 199);
    }
    scatter(N, to, x, out);
    invert(SOME, to, N, from);
    scatter_bytes(SOME, to, x, N, bytes);
    unsigned a = 0, b = 0, c = 0;
    for (int i = 0; i < N; i++) {
        a = a * 31 + out[i];
        b = b * 31 + from[i];
        c = c * 31 + bytes[i];
    }
    printf("%u %u %u\n", a, b, c);
}
