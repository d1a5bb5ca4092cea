// Index arrays that are long enough to be scanned by several threads, or on the CPU, not at all unless a test needs it.
// parallel: gather 200001
// parallel: asserted_gather 200001
// parallel: sum_rows 4
// parallel: restricted_gather 200001
// serial: gather_in_place
// serial: through_a_copy
#include "parts/fenced.h"
#include <kiln.h>

#define GATHER                                                                                                         \
    for (int i = 0; i < n; i++)                                                                                        \
    out[i] = table[at[i]] + 1

KILN_COMPUTE void gather(int n, const int *at, const int *table, int *out) { GATHER; }
KILN_COMPUTE void gather_in_place(int n, const int *at, const int *table, int *out) { GATHER; }

KILN_COMPUTE void restricted_gather(int n, const int *at, const int *table, int *restrict out) { GATHER; }

/* `restrict` allows a pointer that is made from `out` itself. */
KILN_COMPUTE void through_a_copy(int n, const int *at, const int *table, int *restrict out) {
    if (!table)
        table = out;
    GATHER;
}

KILN_COMPUTE void asserted_gather(int n, const int *at, const int *table, int *out) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        out[i] = table[at[i]] + 2;
}

KILN_COMPUTE void sum_rows(int rows, const int *starts, const int *at, const int *table, int *sums) {
    for (int i = 0; i < rows; i++) {
        int sum = 0;
        for (int k = starts[i]; k < starts[i + 1]; k++)
            sum += table[at[k]];
        sums[i] = sum;
    }
}

/* Rows that ascend cover all that lies between their ends. Others may leave out a page that faults. */
static void run_rows(const int *table) {
    enum { PAGE = FENCE / sizeof(int) };
    ARRAY(int, indexes, 3 * PAGE, 0, 99);
    ARRAY(int, sums, 4, 0, 0);
    RUN(sum_rows(4, (const int[]){0, 7, 7, PAGE, 3 * PAGE}, indexes, table, sums), sums);
    mprotect(indexes + PAGE, FENCE, PROT_NONE);
    RUN(sum_rows(4, (const int[]){2 * PAGE, 3 * PAGE, 0, 9, PAGE}, indexes, table, sums), sums);
}

int main(void) {
    enum { N = 200001, TABLE = 1000, IN_A_SHARE = 65536 };
    ARRAY(int, indexes, N, 0, TABLE - 1);
    ARRAY(int, both, TABLE + N, -99, 99);
    RUN(gather(N, indexes, both, both + TABLE), both);
    RUN(asserted_gather(N, indexes, both, both + TABLE), both);
    RUN(restricted_gather(N, indexes, both, both + TABLE), both);
    RUN(through_a_copy(N, indexes, NULL, both), both);
    run_rows(both);
    /* A single index leads into the results: in each quarter of a share, or in what the last share has over. */
    const int strays[] = {IN_A_SHARE / 4, IN_A_SHARE / 2, IN_A_SHARE - 1, IN_A_SHARE, N - 1000, N - 1};
    for (size_t i = 0; i < sizeof strays / sizeof *strays; i++) {
        indexes[strays[i]] = TABLE + 7;
        RUN(gather_in_place(N, indexes, both, both + TABLE), both);
        indexes[strays[i]] = 0;
    }
    return 0;
}
