// The last iteration alone needs more than the device has, so none runs; the next device in a list then does them all.
// env: KILN_MEMORY_LIMIT=64K
// parallel: restart 1000
#include "parts/hash.h"

#include <kiln.h>
#include <stdio.h>
#include <string.h>

enum { ROWS = 1000, N = 60000 };

KILN_COMPUTE void sum_rows(int rows, const int *start, const unsigned *x, unsigned *sums) {
    for (int r = 0; r < rows; r++)
        for (int i = start[r]; i < start[r + 1]; i++)
            sums[r] += x[i];
}

KILN_COMPUTE void restart(int rows, unsigned *sums) {
    for (int r = 0; r < rows; r++)
        sums[r] = (unsigned)r;
}

static unsigned x[N], sums[ROWS];
static int start[ROWS + 1];

static void check_words(kiln_status status, const char *message, void *user) {
    (void)user;
    if (status != KILN_ERROR_OUT_OF_MEMORY || !strstr(message, "bytes are needed") ||
        !strstr(message, "65536 are available"))
        puts(message);
}

int main(void) {
    for (int i = 0; i < N; i++)
        x[i] = (unsigned)i * 2654435761u;
    for (int r = 0; r < ROWS; r++)
        start[r] = 30 * r;
    start[ROWS] = N;
    restart(ROWS, sums);
    kiln_on_error(check_words, NULL);
#ifdef KILN_RUNTIME
    if (KILN_LAUNCH(sum_rows(ROWS, start, x, sums), .device = "vulkan") == KILN_OK)
        puts("it was not refused");
#endif
    printf("%u\n", hash(sums, sizeof sums));
    KILN_LAUNCH(sum_rows(ROWS, start, x, sums), .device = "vulkan,cpu");
    printf("%u\n", hash(sums, sizeof sums));
}
