// Sizes that C does not read lie behind null pointers, in tiny calls and in large ones.
// parallel: fill 90000
// parallel: add_rows 300
#include <kiln.h>
#include <stdio.h>

typedef struct {
    int first, rows, columns;
} Shape;

static int cells[90000], rounds = 2;

KILN_COMPUTE void fill(const Shape *outer, const Shape *inner, int *out) {
    for (int i = outer->first; i < outer->rows; i++)
        for (int j = 0; j < inner->columns; j++)
            out[i * inner->columns + j] = i + j;
}

KILN_COMPUTE void add_rows(int n, int is_wanted, const Shape *shape, int *out) {
    for (int i = 0; i < n; i++)
        if (is_wanted)
            for (int j = 0; j < shape->columns; j++)
                out[i] += j * rounds;
}

KILN_COMPUTE void total(int n, const int *limit, const int *values, int *sum) {
    for (int i = 0; i < n && i < *limit; i++)
        *sum += values[i];
}

int main(void) {
    Shape none = {4, 4, 4}, tiny = {1, 3, 5}, large = {0, 300, 300};
    int sum = 0, limit = 90000;
    fill(&none, NULL, NULL);
    add_rows(0, 1, NULL, NULL);
    add_rows(3, 0, NULL, NULL);
    total(0, NULL, NULL, NULL);
    fill(&large, &large, cells);
    fill(&tiny, &tiny, cells);
    add_rows(300, 1, &large, cells);
    add_rows(2, 1, &tiny, cells);
    total(16, &limit, cells, &sum);
    printf("%d", sum);
    total(90000, &limit, cells, &sum);
    printf(" %d\n", sum);
}
