// Stores that start at every place within a cache line. Each element is updated once, in place.
// parallel: accumulate 300
// lanes: accumulate sweep pull_rows
#include "parts/fenced.h"
#include <kiln.h>

KILN_COMPUTE void accumulate(int n, const int *x, int *y) {
    for (int i = 0; i < n; i++)
        y[i] += x[i] + i;
}

KILN_COMPUTE void widen(int n, float *x, double *y) {
    for (float *at = x; at < x + n; at++) {
        y[at - x] += *at;
        if (*at > 0)
            *at -= 1;
    }
}

KILN_COMPUTE void sweep(int width, int height, const int *from, int *to) {
    for (int y = 1; y < height - 1; y++)
        for (int x = 1; x < width - 1; x++)
            to[y * width + x] = from[(y - 1) * width + x] + from[(y + 1) * width + x] - from[y * width + x + 1];
}

/* Its inner loop is not parallel, and may run in lanes for some values of `by`. */
KILN_COMPUTE void pull_rows(int rows, int columns, int by, int *a) {
    KILN_PARALLEL
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns - by; j++)
            a[i * columns + j + by] = a[i * columns + j] + 1;
}

static void run_all(int n) {
    enum { ROWS = 5 };
    ARRAY(int, x, n, -50, 50);
    ARRAY(int, y, n, -50, 50);
    ARRAY(float, narrow, n, -50, 50);
    ARRAY(double, wide, n, -50, 50);
    ARRAY(int, from, ROWS *n, -50, 50);
    ARRAY(int, to, ROWS *n, -50, 50);
    RUN(accumulate(n, x, y), y);
    RUN(widen(n, narrow, wide), wide);
    RUN(widen(n, narrow, wide), narrow);
    RUN(sweep(n, ROWS, from, to), to);
    RUN(pull_rows(ROWS, n, 3 * (n - 299), to), to);
}

int main(void) {
    for (int n = 300; n <= 316; n++)
        run_all(n);
    return 0;
}
