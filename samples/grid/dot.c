/* A dot product. Each thread strides over the vectors, each group adds up its threads' sums in shared memory, and the
 * host adds up the groups'. */
#include "support/common.h"
#include "support/table.h"

#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>

enum { GROUPS = 256, THREADS = 256 };

/* The group's size must be a power of two. */
KILN_KERNEL static void dot(int n, const float *a, const float *b, float *partial) {
    KILN_SHARED float sums[kiln_group_size(0)];
    int thread = kiln_local_id(0);
    float sum = 0;
    for (int i = kiln_global_id(0); i < n; i += kiln_group_size(0) * kiln_group_count(0))
        sum += a[i] * b[i];
    sums[thread] = sum;
    kiln_barrier();
    for (int apart = kiln_group_size(0) / 2; apart > 0; apart /= 2) {
        if (thread < apart)
            sums[thread] += sums[thread + apart];
        kiln_barrier();
    }
    if (thread == 0)
        partial[kiln_group_id(0)] = sums[0];
}

static double dot_in_a_grid(int n, const float *a, const float *b) {
    float partial[GROUPS] = {0};
    KILN_LAUNCH(dot(n, a, b, partial), .groups = {GROUPS}, .threads = {THREADS});
    double sum = 0;
    for (int group = 0; group < GROUPS; group++)
        sum += partial[group];
    return sum;
}

/* In double, since one float that took all the terms would be the less exact of the two. */
KILN_COMPUTE static double dot_in_a_loop(int n, const float *a, const float *b) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 1, "[COUNT]");
    int n = argc > 1 ? parse_number(argv[1], "the count", 1, 1000000000) : 10000000;
    float *a = allocate((size_t)n, sizeof *a), *b = allocate((size_t)n, sizeof *b);
    unsigned state = 1;
    for (int i = 0; i < n; i++) {
        a[i] = random_fraction(&state);
        b[i] = random_fraction(&state);
    }

    printf("The dot product of two vectors of %d floats\n\n", n);
    double product = 0;
    Table table = {.outputs = {{.data = &product, .count = 1, .type = DOUBLES, .tolerance = 1e-5}}};
    while (table_next_row(&table)) {
        product = table_wants_plain_c(&table) ? dot_in_a_loop(n, a, b) : dot_in_a_grid(n, a, b);
        table_add_call(&table);
    }
    printf("\nIt is %.7g.\n", product);

    free(a);
    free(b);
    return table.failed;
}
