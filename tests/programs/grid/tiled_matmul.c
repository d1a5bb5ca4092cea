// A matrix product through 16 by 16 tiles in shared memory, at sizes that are no multiple of the tile.
// parallel: multiply 8960
// lanes: multiply
#include <kiln.h>
#include <stdio.h>

enum { TILE = 16, ROWS = 70, INNER = 53, COLUMNS = 101 };

KILN_KERNEL void multiply(int rows, int inner, int columns, const float *a, const float *b, float *c) {
    KILN_SHARED float left[TILE][TILE];
    KILN_SHARED float right[TILE][TILE];
    int x = kiln_local_id(0), y = kiln_local_id(1);
    int column = kiln_group_id(0) * TILE + x, row = kiln_group_id(1) * TILE + y;
    float sum = 0;
    for (int start = 0; start < inner; start += TILE) {
        left[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0;
        right[y][x] = start + y < inner && column < columns ? b[(start + y) * columns + column] : 0;
        kiln_barrier();
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        kiln_barrier();
    }
    if (row < rows && column < columns)
        c[row * columns + column] = sum;
}

int main(void) {
    static float a[ROWS * INNER], b[INNER * COLUMNS], c[(ROWS + 1) * COLUMNS];
    for (int i = 0; i < ROWS * INNER; i++)
        a[i] = (float)(i * 7 % 23 - 9);
    for (int i = 0; i < INNER * COLUMNS; i++)
        b[i] = (float)(i * 5 % 19 - 6);
    for (int i = 0; i < (ROWS + 1) * COLUMNS; i++)
        c[i] = (float)-i; /* the last row lies outside the product */
    if (KILN_LAUNCH(multiply(ROWS, INNER, COLUMNS, a, b, c), .threads = {TILE, TILE},
                    .groups = {(COLUMNS + TILE - 1) / TILE, (ROWS + TILE - 1) / TILE}) != KILN_OK)
        return 1;
    unsigned hash = 0;
    for (int i = 0; i < (ROWS + 1) * COLUMNS; i++)
        hash = hash * 31 + (unsigned)(int)c[i];
    printf("%u %d %d %d\n", hash, (int)c[0], (int)c[ROWS * COLUMNS - 1], (int)c[ROWS * COLUMNS]);
}
