/* The source of version_1.c. It uses each part of the contract between generated C and the runtime. */
#include <kiln.h>
#include <stdio.h>

enum { N = 20000, BINS = 16 };

KILN_COMPUTE void map(int n, const int *x, int *y) {
    for (int i = 0; i < n; i++)
        y[i] = x[i] * 3 + 1;
}

KILN_COMPUTE long sum(int n, const int *x) {
    long total = 0;
    for (int i = 0; i < n; i++)
        total += x[i];
    return total;
}

KILN_COMPUTE void scan(int n, const int *x, int *before) {
    int running = 0;
    for (int i = 0; i < n; i++) {
        before[i] = running;
        running += x[i];
    }
}

KILN_COMPUTE void histogram(int n, const int *x, int bins[BINS]) {
    for (int i = 0; i < n; i++)
        bins[x[i] & (BINS - 1)]++;
}

KILN_COMPUTE void gather_twice(int n, const int *order, int *x, int *y) {
    for (int i = 0; i < n; i++)
        y[i] = x[order[i]];
    printf("between %d\n", y[7]);
    y[0] = -5;
    for (int i = 0; i < n; i++)
        x[i] = y[order[i]];
}

int main(void) {
    static int x[N], y[N], before[N], order[N], bins[BINS];
    for (int i = 0; i < N; i++) {
        x[i] = i * i % 101;
        order[i] = i * 7 % N;
    }
    kiln_keep(y, sizeof y);
    map(N, x, y);
    printf("sum %ld\n", sum(N, y));
    kiln_fetch(y, sizeof y);
    y[3] += 1000;
    kiln_changed(y + 3, sizeof *y);
    scan(N, y, before);
    kiln_release(y);
    printf("scan %d %d\n", before[4], before[N - 1]);
    printf("status %d\n", KILN_LAUNCH(histogram(N, y, bins)));
    for (int i = 0; i < BINS; i++)
        printf("bin %d\n", bins[i]);
    gather_twice(N, order, x, y);
    printf("gathered %d %d %ld\n", x[0], x[N - 1], sum(N, x));
    return 0;
}
