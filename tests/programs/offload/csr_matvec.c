// A sparse matrix times a vector: loop bounds and indexes come from arrays, and no size is declared.
// parallel: multiply 20011
#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>

KILN_COMPUTE void multiply(int rows, const int *start, const int *column, const double *value, const double *x,
                           double *y) {
    for (int r = 0; r < rows; r++) {
        double sum = 0;
        for (int k = start[r]; k < start[r + 1]; k++)
            sum += value[k] * x[column[k]];
        y[r] = sum;
    }
}

int main(void) {
    int rows = 20011, cols = 70001;
    int *start = calloc(rows + 1, sizeof *start);
    for (int r = 0; r < rows; r++) /* empty rows, short rows and a long one */
        start[r + 1] = start[r] + (r == 777 ? 3000 : r * 13 % 10);
    int entries = start[rows], *column = malloc(entries * sizeof *column);
    double *value = malloc(entries * sizeof *value);
    double *x = malloc(cols * sizeof *x), *y = malloc(rows * sizeof *y);
    for (int i = 0; i < cols; i++)
        x[i] = i % 201 - 100;
    for (int round = 0; round < 2; round++) { /* the same addresses, then with a wider reach into x */
        for (int k = 0; k < entries; k++) {
            column[k] = round ? k * 7919 % cols : 5000 + k * 31 % 1000;
            value[k] = k % 15 - 7;
        }
        for (int r = 0; r < rows; r++)
            y[r] = -1;
        multiply(rows, start, column, value, x, y);
        unsigned hash = 0;
        for (int r = 0; r < rows; r++)
            hash = hash * 31 + (int)y[r];
        printf("%u %.1f %.1f\n", hash, y[0], y[777]);
    }
    free(start), free(column), free(value), free(x), free(y);
}
