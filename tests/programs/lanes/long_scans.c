// Index arrays that are long enough to be scanned by several threads, or on the CPU, not at all unless a test needs it.
// parallel: gather 200001
// parallel: asserted_gather 200001
// serial: gather_in_place
#include "parts/fenced.h"
#include <kiln.h>

#define GATHER                                                                                                         \
    for (int i = 0; i < n; i++)                                                                                        \
    out[i] = table[at[i]] + 1

KILN_COMPUTE void gather(int n, const int *at, const int *table, int *out) { GATHER; }
KILN_COMPUTE void gather_in_place(int n, const int *at, const int *table, int *out) { GATHER; }

KILN_COMPUTE void asserted_gather(int n, const int *at, const int *table, int *out) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        out[i] = table[at[i]] + 2;
}

int main(void) {
    enum { N = 200001, TABLE = 1000, IN_A_SHARE = 65536 };
    ARRAY(int, indexes, N, 0, TABLE - 1);
    ARRAY(int, both, TABLE + N, -99, 99);
    RUN(gather(N, indexes, both, both + TABLE), both);
    RUN(asserted_gather(N, indexes, both, both + TABLE), both);
    /* A single index leads into the results: at either side of a share's end, or last of all. */
    const int strays[] = {IN_A_SHARE - 1, IN_A_SHARE, N - 1};
    for (int i = 0; i < 3; i++) {
        indexes[strays[i]] = TABLE + 7;
        RUN(gather_in_place(N, indexes, both, both + TABLE), both);
        indexes[strays[i]] = 0;
    }
    return 0;
}
