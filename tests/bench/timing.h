/* Times two contenders side by side. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdbool.h>

typedef struct {
    void (*run)(const void *context);
    const void *context;
} Contender;

/* What a row of the table reports. Lower is better. */
typedef struct {
    double kiln, peer;
    long long made_anew; /* pipelines and allocations of a repeated Kiln call; negative where that has no meaning */
} Figures;

double now_ms(void);
/* Sorts the times. */
double median(double *times, int count);

/* Runs them in turn, so that both meet the same disturbances, and gives each one's median in milliseconds. With
 * `quick`, each runs just once. */
Figures time_side_by_side(Contender kiln, Contender peer, bool quick);

#endif
