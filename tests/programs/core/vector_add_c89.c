// Integer vector addition in the old style: the counter and a temporary are declared before the loop.
// parallel: add 70001
#include <kiln.h>
#include <stdio.h>

#define N 70001

static int a[N], b[N], c[N + 1];

KILN_COMPUTE void add(int n, int *left, int *right, int *result) {
    int i;
    int sum;

    for (i = 0; i < n; ++i) {
        sum = left[i] + right[i];
        result[i] = sum;
    }
}

static void report(void) {
    unsigned hash = 0;
    int i;

    for (i = 0; i <= N; ++i)
        hash = hash * 31 + (unsigned)c[i];
    printf("%u %d %d %d %d\n", hash, c[0], c[1], c[N - 1], c[N]);
}

int main(void) {
    int i;

    for (i = 0; i < N; ++i) {
        a[i] = 30011 * i - 1000000007; /* too wide for a float */
        b[i] = i % 977 - 400;
    }
    c[N] = 12345;
    add(N, a, b, c);
    report();
    b[0] = 99; /* a second call sees what the host has changed */
    add(1, a, b, c);
    report();
    add(-5, b, b, c);
    report();
    return 0;
}
