/* The clock, and the tally of kernels and the devices that ran them. */
#include "base/stats.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

_Thread_local Stats kiln_stats;

double kiln_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double kiln_clock(void) { return kiln_stats.timed ? kiln_now() * 1e3 : 0; }

static bool is_listed(const char *list, const char *name) {
    size_t length = strlen(name);
    for (const char *at = strstr(list, name); at; at = strstr(at + 1, name))
        if (at[length] == '\0' || at[length] == '+')
            return true;
    return false;
}

void kiln_count_kernel(const char *device, uint64_t iterations) {
    if (!kiln_stats.timed)
        return;
    kiln_call_stats *totals = &kiln_stats.totals;
    totals->kernels++;
    totals->threads = (long long)max_u64((uint64_t)totals->threads, iterations);
    size_t used = strlen(totals->device);
    if (!is_listed(totals->device, device))
        snprintf(totals->device + used, sizeof totals->device - used, "%s%s", used ? "+" : "", device);
}

void kiln_count_lanes(int lanes) { kiln_stats.lanes = lanes > kiln_stats.lanes ? lanes : kiln_stats.lanes; }
