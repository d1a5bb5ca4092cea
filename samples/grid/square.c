/* The smallest grid kernel: one thread squares one element. */
#include "support/common.h"
#include "support/table.h"

#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 256 };

KILN_KERNEL static void square(int n, const float *x, float *y) {
    int i = kiln_global_id(0);
    if (i < n) /* the last group may reach past the end */
        y[i] = x[i] * x[i];
}

KILN_COMPUTE static void square_in_a_loop(int n, const float *x, float *y) {
    for (int i = 0; i < n; i++)
        y[i] = x[i] * x[i];
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 1, "[COUNT]");
    int n = argc > 1 ? parse_number(argv[1], "the count", 1, 1000000000) : 10000000;
    float *x = allocate((size_t)n, sizeof *x), *y = allocate((size_t)n, sizeof *y);
    unsigned state = 1;
    for (int i = 0; i < n; i++)
        x[i] = 1 + random_fraction(&state);

    printf("The squares of %d floats\n\n", n);
    Table table = {.outputs = {{.data = y, .count = (size_t)n, .type = FLOATS}}};
    while (table_next_row(&table)) {
        if (table_wants_plain_c(&table))
            square_in_a_loop(n, x, y);
        else
            KILN_LAUNCH(square(n, x, y), .groups = {(n + THREADS - 1) / THREADS}, .threads = {THREADS});
        table_add_call(&table);
    }

    free(x);
    free(y);
    return table.failed;
}
