// A five-point stencil on variable-length array parameters; the border of the result keeps what it held.
// parallel: relax 201
#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>

KILN_COMPUTE void relax(int rows, int columns, double old[rows][columns], double next[rows][columns]) {
    for (int y = 1; y < rows - 1; y++)
        for (int x = 1; x < columns - 1; x++)
            next[y][x] =
                0.5 * old[y][x] + 0.25 * old[y - 1][x] + 0.125 * old[y + 1][x] + 2 * old[y][x - 1] - old[y][x + 1];
}

static void try_size(int rows, int columns) {
    double(*old)[columns] = malloc(rows * sizeof *old), (*next)[columns] = malloc(rows * sizeof *next);
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) {
            old[y][x] = 1e9 + (y * y * 3 + x * 17 + x * y) % 101; /* too wide for a float */
            next[y][x] = -(y * 1000 + x + 1);
        }
    relax(rows, columns, old, next);
    unsigned long long inside = 0;
    int border_changed = 0;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) {
            if (y == 0 || y == rows - 1 || x == 0 || x == columns - 1)
                border_changed += next[y][x] != -(y * 1000 + x + 1);
            else
                inside = inside * 31 + (unsigned long long)(long long)(next[y][x] * 8);
        }
    printf("%d by %d: inside %llu, %d border cells changed\n", rows, columns, inside, border_changed);
    free(old);
    free(next);
}

int main(void) {
    try_size(203, 317);
    try_size(3, 3);
    try_size(40, 2);
}
