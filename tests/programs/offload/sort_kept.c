// Kept keys go up once for several sorts, and only the part that is fetched comes back.
// parallel: kiln_sort 20000
// up: 161000
// down: 1000
#include <kiln.h>
#include <stdio.h>

enum { N = 20000, SHOWN = 5 };

KILN_COMPUTE static void fold(int n, double *x) {
    for (int i = 0; i < n; i++)
        x[i] = (i % 3 ? x[i] : -x[i]) + i % 11;
}

int main(void) {
    static double x[N];
    for (int i = 0; i < N; i++)
        x[i] = i * 7919 % 10007 / 8.0;
    kiln_keep(x, sizeof x);
    for (int round = 0; round < 3; round++) {
        fold(N, x);
        kiln_sort(x + round, (size_t)(N - round));
        kiln_fetch(x + N / 3, SHOWN * sizeof *x);
        for (int i = 0; i < SHOWN; i++)
            printf("%.3f\n", x[N / 3 + i]);
    }
    kiln_discard(x);
}
