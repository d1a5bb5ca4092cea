/* The smallest case: one word on a plain function, and plain arrays. */
#include "support/common.h"
#include "support/table.h"

#include <kiln.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

KILN_COMPUTE static void add(int n, const int *a, const int *b, int *sum) {
    for (int i = 0; i < n; i++)
        sum[i] = a[i] + b[i];
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 1, "[COUNT]");
    int n = argc > 1 ? parse_number(argv[1], "the count", 1, INT_MAX) : 10000000;
    int *a = allocate((size_t)n, sizeof *a);
    int *b = allocate((size_t)n, sizeof *b);
    int *sum = allocate((size_t)n, sizeof *sum);
    for (int i = 0; i < n; i++) {
        a[i] = i / 2;
        b[i] = i % 1009 + 1;
    }

    printf("Adding two vectors of %d ints\n\n", n);
    Table table = {.outputs = {{.data = sum, .count = (size_t)n * sizeof *sum, .type = BYTES}}};
    while (table_next_row(&table)) {
        add(n, a, b, sum);
        table_add_call(&table);
    }

    free(a);
    free(b);
    free(sum);
    return table.failed;
}
