// Folds in lanes, across a parallel loop and along an inner one; and matrix products in tiles.
// parallel: totals 2135
// lanes: totals first_zero row_extremes shift_rows product transposed_product sparse_rows
#include "parts/fenced.h"
#include <kiln.h>
#include <math.h>

KILN_COMPUTE void totals(int n, const float *x, const int *a, double *results) {
    float sum = 0.5f, most = -1000;
    long squares = 0;
    int least = 1000, last = -1;
    for (int i = 0; i < n; i++) {
        sum += x[i] * (float)a[i];
        most = fmaxf(most, x[i]);
        squares += (long)a[i] * a[i];
        if (a[i] < least)
            least = a[i];
        if (a[i] == 7)
            last = i;
    }
    results[0] = sum, results[1] = most, results[2] = (double)squares, results[3] = least, results[4] = last;
}

KILN_COMPUTE float first_zero(int n, const float *x) {
    float most = -INFINITY;
    for (int i = 0; i < n; i++)
        if (x[i] > most)
            most = x[i];
    return most;
}

KILN_COMPUTE void row_extremes(int rows, int columns, const float *x, float *out) {
    for (int i = 0; i < rows; i++) {
        float most = x[i * columns];
        for (int j = 1; j < columns; j++)
            most = most > x[i * columns + j] ? most : x[i * columns + j];
        out[i] = most;
    }
}

/* Whether the inner loop may run in lanes depends on `by`. */
KILN_COMPUTE void shift_rows(int rows, int columns, int by, int *a) {
    KILN_PARALLEL
    for (int i = 0; i < rows; i++) {
        int sum = 0;
        for (int j = 0; j < columns - 100; j++) {
            a[i * columns + j + by] = a[i * columns + j + 1] + j;
            sum += a[i * columns + j + by];
        }
        a[i * columns] = sum;
    }
}

KILN_COMPUTE void product(int rows, int columns, int depth, const float *a, const float *b, float *c) {
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < depth; k++)
            for (int j = 0; j < columns; j++)
                c[i * columns + j] += a[i * depth + k] * b[k * columns + j];
}

KILN_COMPUTE void transposed_product(int batches, int rows, int columns, int depth, const float *a, const float *b,
                                     float *c) {
    for (int batch = 0; batch < batches; batch++)
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < columns; j++) {
                float sum = 1;
                for (int k = 0; k < depth; k++)
                    sum += a[(batch * rows + i) * depth + k] * b[j * depth + k];
                c[(batch * rows + i) * columns + j] = sum > 0 ? sum : 0;
            }
}

KILN_COMPUTE void sparse_rows(int rows, const int *starts, const int *columns, const float *x, float *out) {
    for (int i = 0; i < rows; i++) {
        float sum = 0;
        for (int k = starts[i]; k < starts[i + 1]; k++)
            sum += (float)(k % 4) * x[columns[k]];
        out[i] = sum;
    }
}

/* Row i has i elements: too few for lanes, whole gangs, and every number left over. */
static void run_sparse(void) {
    enum { ROWS = 100 };
    ARRAY(int, starts, ROWS + 1, 0, 0);
    for (int i = 0; i < ROWS; i++)
        starts[i + 1] = starts[i] + i;
    ARRAY(int, columns, starts[ROWS], 0, ROWS - 1);
    ARRAY(float, x, ROWS, -9, 9);
    ARRAY(float, out, ROWS, 0, 0);
    RUN(sparse_rows(ROWS, starts, columns, x, out), out);
}

static void run_extremes(int rows, int columns) {
    ARRAY(float, x, rows *columns, -9, 0);
    ARRAY(float, out, rows, 0, 0);
    for (int i = 0; i < rows * columns; i++)
        x[i] = random_between(0, 1) && x[i] == 0 ? -0.0f : x[i];
    for (int start = 0; start < rows * columns && start < 200; start += 11)
        printf("%d", signbit(first_zero(rows * columns - start, x + start)) != 0);
    x[columns / 2] = NAN;
    x[columns / 4] = 5;
    RUN(row_extremes(rows, columns, x, out), out);
}

static void run_all(int rows, int columns, int depth) {
    int n = rows * columns;
    ARRAY(float, x, n, -50, 50);
    ARRAY(int, numbers, n, -50, 50);
    ARRAY(double, results, 5, 0, 0);
    ARRAY(float, a, rows *depth, 1, 9);
    ARRAY(float, b, depth *columns, -9, 9);
    RUN(totals(n, x, numbers, results), results);
    for (int by = 0; by < 100; by += by < 3 ? 1 : 45)
        RUN(shift_rows(rows, columns, by, numbers), numbers);
    RUN(product(rows, columns, depth, a, b, x), x);
    RUN(transposed_product(3, rows / 3, columns, depth, a, b, x), x);
    run_extremes(rows, columns);
}

int main(void) {
    run_all(7, 305, 20);
    run_all(75, 67, 33);
    run_sparse();
    fence_is_before = 1;
    run_all(33, 32, 9);
    return 0;
}
