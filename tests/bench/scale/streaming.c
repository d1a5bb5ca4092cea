/* A map over ten times the memory limit, against the same with no limit. */
#include "child.h"
#include "kernels.h"
#include "parts.h"
#include "support/common.h"
#include "timing.h"

#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIMES_THE_LIMIT = 10, CALLS = 3, ROUNDS = 3 };
#define TARGET 1.3

/* The first call also starts Vulkan and fills its pools. The timed ones go without statistics, which add waits. */
static Measurement time_map(int64_t bytes) {
    int64_t n = bytes / 2 / (int64_t)sizeof(float);
    float *x = allocate((size_t)n, sizeof *x), *y = allocate((size_t)n, sizeof *y);
    for (int64_t i = 0; i < n; i++)
        x[i] = (float)(i % 65521);
    kiln_collect_stats(1);
    scale_and_shift(n, x, y);
    check_device();
    double device_mib = (double)kiln_last_call().peak_bytes / MIB, times[CALLS];
    kiln_collect_stats(0);
    for (int call = 0; call < CALLS; call++) {
        memset(y, 0, (size_t)n * sizeof *y);
        double started = now_ms();
        scale_and_shift(n, x, y);
        times[call] = now_ms() - started;
    }
    for (int64_t i = 0; i < n; i++)
        if (y[i] != 2 * x[i] + 1)
            fail("the map is wrong at %lld", (long long)i);
    free(x);
    free(y);
    return (Measurement){.ms = median(times, CALLS), .last_mib = peak_resident_mib(), .device_mib = device_mib};
}

void bench_streaming(bool quick) {
    int limit_mib = quick ? 1 : 64, rounds = quick ? 1 : ROUNDS;
    char limit[16];
    snprintf(limit, sizeof limit, "%dM", limit_mib);
    const Setup setups[] = {{"no limit", "vulkan", "copy", ""}, {limit, "vulkan", "copy", limit}};
    Measurement latest[2];
    double times[2][ROUNDS];
    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < 2; i++) {
            latest[i] = measure_in_child(setups[i], time_map, TIMES_THE_LIMIT * MIB * limit_mib);
            times[i][round] = latest[i].ms;
        }
    printf("| Map over %d MiB, copied | ms | Device, MiB | Process, MiB |\n|---|--:|--:|--:|\n",
           TIMES_THE_LIMIT * limit_mib);
    for (int i = 0; i < 2; i++)
        printf("| %s | %.0f | %.1f | %.0f |\n", setups[i].name, median(times[i], rounds), latest[i].device_mib,
               latest[i].last_mib);
    if (latest[1].device_mib > limit_mib)
        fail("the limit was exceeded");
    double ratio = median(times[1], rounds) / median(times[0], rounds);
    printf("\nRatio %.2f; at most %.1f: %s\n\n", ratio, TARGET, verdict(ratio <= TARGET));
}
