// Each iteration may read any element of an 8 MiB array, so the call can never be cut into slices that need less.
#include <kiln.h>
#include <stdio.h>

enum { N = 1 << 21 };
static unsigned from[N], to[N];

KILN_COMPUTE void permute(unsigned n, const unsigned in[n], unsigned *out) {
    for (unsigned i = 0; i < n; i++)
        out[i] = in[in[in[i] % n] % n];
}

int main(void) {
    for (unsigned i = 0; i < N; i++)
        from[i] = i * 2654435761u + 12345;
    permute(N, from, to); /* here */
    int wrong = 0;
    for (unsigned i = 0; i < N; i++)
        wrong += to[i] != from[from[from[i] % N] % N];
    printf("%d wrong\n", wrong);
}
