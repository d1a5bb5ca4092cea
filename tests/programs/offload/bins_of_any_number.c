// One histogram with few bins, which all fit in shared memory, and with more.
// parallel: count 100000
#include <kiln.h>
#include <stdio.h>

enum { N = 100000, MOST_BINS = 5000 };

KILN_COMPUTE static void count(int n, unsigned width, const unsigned *x, int *bins) {
    for (int i = 0; i < n; i++)
        bins[x[i] % width]++;
}

int main(void) {
    static unsigned x[N];
    static int bins[MOST_BINS];
    const unsigned widths[] = {1, 2048, 2049, MOST_BINS, 7};
    for (unsigned i = 0; i < N; i++)
        x[i] = i * 2654435761u;
    for (int w = 0; w < 5; w++) {
        count(N, widths[w], x, bins);
        long digest = 0;
        for (long b = 0; b < MOST_BINS; b++)
            digest += bins[b] * (b + 1);
        printf("%ld\n", digest);
    }
}
