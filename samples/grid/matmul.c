/* The product of two matrices of any shape. A group makes one tile of it, from tiles of the factors that its threads
 * load into shared memory together. */
#include "support/common.h"
#include "support/table.h"

#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>

enum { TILE = 16, LONGEST_SIDE = 32768 };

/* A thread outside the product must not return early: it loads its share, and the others wait for it at the barriers.
 */
KILN_KERNEL static void multiply(int rows, int inner, int columns, const float *a, const float *b, float *product) {
    KILN_SHARED float left[TILE][TILE];
    KILN_SHARED float right[TILE][TILE];
    int x = kiln_local_id(0), y = kiln_local_id(1);
    int column = kiln_global_id(0), row = kiln_global_id(1);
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
        product[row * columns + column] = sum;
}

KILN_COMPUTE static void multiply_in_loops(int rows, int inner, int columns, const float *a, const float *b,
                                           float *product) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            float sum = 0;
            for (int k = 0; k < inner; k++)
                sum += a[row * inner + k] * b[k * columns + column];
            product[row * columns + column] = sum;
        }
}

static int tiles_for(int side) { return (side + TILE - 1) / TILE; }

static float *random_matrix(int rows, int columns, unsigned *state) {
    float *matrix = allocate((size_t)rows * (size_t)columns, sizeof *matrix);
    for (int i = 0; i < rows * columns; i++)
        matrix[i] = random_fraction(state) - 0.5f;
    return matrix;
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 3, "[ROWS [INNER [COLUMNS]]]");
    int rows = argc > 1 ? parse_number(argv[1], "the number of rows", 1, LONGEST_SIDE) : 500;
    int inner = argc > 2 ? parse_number(argv[2], "the inner size", 1, LONGEST_SIDE) : rows;
    int columns = argc > 3 ? parse_number(argv[3], "the number of columns", 1, LONGEST_SIDE) : rows;
    unsigned state = 1;
    float *a = random_matrix(rows, inner, &state), *b = random_matrix(inner, columns, &state);
    size_t count = (size_t)rows * (size_t)columns;
    float *product = allocate(count, sizeof *product);

    printf("A matrix of %d by %d times one of %d by %d\n\n", rows, inner, inner, columns);
    Table table = {.outputs = {{.data = product, .count = count, .type = FLOATS, .tolerance = 1e-4}}};
    while (table_next_row(&table)) {
        if (table_wants_plain_c(&table))
            multiply_in_loops(rows, inner, columns, a, b, product);
        else
            KILN_LAUNCH(multiply(rows, inner, columns, a, b, product), .groups = {tiles_for(columns), tiles_for(rows)},
                        .threads = {TILE, TILE});
        table_add_call(&table);
    }

    free(a);
    free(b);
    free(product);
    return table.failed;
}
