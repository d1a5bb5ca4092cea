/* Interleaved runs and their medians. */
#include "timing.h"

#include <stdlib.h>
#include <time.h>

enum { LEAST_ROUNDS = 7, MOST_ROUNDS = 4001, LEAST_MILLISECONDS = 1500 };

double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double time_once(Contender contender) {
    double start = now_ms();
    contender.run(contender.context);
    return now_ms() - start;
}

static int by_value(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *times, int count) {
    qsort(times, (size_t)count, sizeof *times, by_value);
    return times[count / 2];
}

Figures time_side_by_side(Contender kiln, Contender peer, bool quick) {
    static double kiln_times[MOST_ROUNDS], peer_times[MOST_ROUNDS];
    double end = now_ms() + LEAST_MILLISECONDS;
    int rounds = 0;
    do {
        kiln_times[rounds] = time_once(kiln);
        peer_times[rounds] = time_once(peer);
        rounds++;
    } while (!quick && rounds < MOST_ROUNDS && (rounds < LEAST_ROUNDS || now_ms() < end));
    return (Figures){median(kiln_times, rounds), median(peer_times, rounds), -1};
}
