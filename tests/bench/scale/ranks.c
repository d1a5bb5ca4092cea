/* The N-Queens sample on one and on two ranks, of one thread each. It checks its count and times its own launch. */
#include "child.h"
#include "parts.h"
#include "support/common.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5 };
#define TARGET 1.7

static double time_queens(int queens, int ranks) {
    char launcher[] = BENCH_MPIEXEC, flag[] = "-n", program[] = BENCH_QUEENS, count[16], size[16], output[1024];
    snprintf(count, sizeof count, "%d", ranks);
    snprintf(size, sizeof size, "%d", queens);
    read_command((char *[]){launcher, flag, count, program, size, NULL}, output, sizeof output);
    const char *seconds = strstr(output, " in ");
    if (!seconds)
        fail("%s gave no time: %s", program, output);
    return 1e3 * strtod(seconds + strlen(" in "), NULL);
}

void bench_ranks(bool quick) {
    int queens = quick ? 11 : 15, rounds = quick ? 1 : ROUNDS;
    double times[2][ROUNDS];
    setenv("KILN_DEVICE", "cpu", 1);
    setenv("KILN_THREADS", "1", 1);
    setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 0); /* as in a container */
    setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 0);
    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < 2; i++)
            times[i][round] = time_queens(queens, i + 1);
    unsetenv("KILN_THREADS");
    double one = median(times[0], rounds), two = median(times[1], rounds);
    printf("| %d queens | ms |\n|---|--:|\n| 1 rank | %.0f |\n| 2 ranks | %.0f |\n", queens, one, two);
    printf("\nSpeed-up %.2f; at least %.1f: %s\n\n", one / two, TARGET, verdict(one / two >= TARGET));
}
