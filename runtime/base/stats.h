/* The counts and times of a thread's outermost call, which the trace and kiln_last_call show. */
#ifndef KILN_STATS_H
#define KILN_STATS_H

#include "base/base.h"

typedef struct {
    bool timed; /* no clock is read otherwise */
    double started;
    const char *why; /* the first reason that a nest stayed on the host, or null */
    char choice[96]; /* why `auto` chose as it did for the longest nest, or empty */
    double choice_seconds;
    int lanes;                 /* the widest gang that a CPU kernel was built for and could use; 0 if none ran */
    kiln_rt_schedule schedule; /* the last that was not the plain one */
    kiln_call_stats totals;
} Stats;

extern _Thread_local Stats kiln_stats;

/* Seconds since some fixed moment. */
double kiln_now(void);
/* Milliseconds since that moment; always 0 if the call is not timed. */
double kiln_clock(void);

void kiln_count_kernel(const char *device, uint64_t iterations);
void kiln_count_lanes(int lanes);

#endif
