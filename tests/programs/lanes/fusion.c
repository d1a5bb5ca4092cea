// Neighbouring loops run as one kernel on the CPU, unless an iteration of one depends on another of the other.
// parallel: descend 40003
// parallel: shifted 40003
// kernels: descend 1
// kernels: descend_overlapping 3
// kernels: shifted 2
// kernels: saved_first 2
// kernels: normalise 2
#include "parts/fenced.h"
#include <kiln.h>

KILN_COMPUTE long descend(int n, const int *p, const int *q, int *x, int *r) {
    long squares = 0;
    for (int i = 0; i < n; i++)
        x[i] += 2 * p[i] + r[i];
    for (int j = 0; j < n; j++)
        r[j] -= 2 * q[j];
    for (int i = 0; i < n; i++)
        squares += r[i] * x[i];
    return squares;
}

KILN_COMPUTE long descend_overlapping(int n, const int *p, const int *q, int *x, int *r) {
    return descend(n, p, q, x, r);
}

KILN_COMPUTE void shifted(int n, int *a, int *b) {
    int i;
    for (i = 0; i < n; i++)
        a[i] = i;
    for (i = 0; i < n; i++)
        b[i] = a[i + 1];
}

KILN_COMPUTE void saved_first(int n, const int *p, int *a, int *b) {
    for (int i = 1; i < n; i++)
        b[i] = a[i - 1];
    for (int i = 1; i < n; i++)
        a[i] = p[i];
}

KILN_COMPUTE void normalise(int n, int *a) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] & 1;
    for (int i = 0; i < n; i++)
        a[i] -= sum;
}

int main(void) {
    enum { N = 40003 };
    ARRAY(int, p, N, -9, 9);
    ARRAY(int, x, N + 1, -9, 9);
    ARRAY(int, r, N, -9, 9);
    RUN(printf("%ld\n", descend(N, p, p, x, r)), r);
    RUN(printf("%ld\n", descend_overlapping(N, p, x + 1, x, r)), r);
    RUN(shifted(N, x, r), r);
    RUN(saved_first(N, p, x, r), r);
    RUN(normalise(N, r), r);
    return 0;
}
