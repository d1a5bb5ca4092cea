/* The counts and times of a thread's outermost call, which the trace and kiln_last_call show. */
#ifndef KILN_STATS_H
#define KILN_STATS_H

#include "base/base.h"

typedef struct {
    bool timed; /* no clock is read otherwise */
    double started;
    const char *why; /* the first reason that a nest stayed on the host, or null */
    kiln_call_stats totals;
} Stats;

extern _Thread_local Stats kiln_stats;

/* Milliseconds since some fixed moment; always 0 if the call is not timed. */
double kiln_clock(void);

void kiln_count_kernel(const char *device, uint64_t iterations);

#endif
