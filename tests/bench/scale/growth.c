/* One array, updated in place: time and memory as it grows to 6 GiB, and a loop of over 2^32 iterations. */
#include "child.h"
#include "kernels.h"
#include "parts.h"
#include "support/common.h"
#include "timing.h"

#include <kiln.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZES = 4, WARM_UP = 1 << 16 };
#define MOST_SLOWDOWN 1.25 /* for each byte, from the smallest size to the largest */

static const Setup setups[] = {
    {"cpu", "cpu", "", ""}, {"vulkan", "vulkan", "", ""}, {"vulkan, copied", "vulkan", "copy", ""}};
enum { SETUPS = sizeof setups / sizeof *setups };

/* With its pages in place, so that the call does not pay for them. */
static void *array_of_ones(int64_t bytes) { return memset(allocate((size_t)bytes, 1), 1, (size_t)bytes); }

static Measurement time_words(int64_t bytes) {
    static uint64_t few[WARM_UP];
    kiln_collect_stats(1);
    step_words(WARM_UP, few);
    check_device();
    kiln_collect_stats(0);
    uint64_t *x = array_of_ones(bytes), first = x[0];
    int64_t n = bytes / (int64_t)sizeof *x;
    double started = now_ms();
    step_words(n, x);
    double ms = now_ms() - started;
    for (int64_t i = 0; i < n; i++)
        if (x[i] != first + (uint64_t)i)
            fail("word %lld is wrong", (long long)i);
    free(x);
    return (Measurement){.ms = ms, .last_mib = peak_resident_mib()};
}

void bench_growth(bool quick) {
    int64_t smallest = (quick ? 1 : 768) * MIB;
    double worst = 0;
    puts("| Device | Array, MiB | ms | ms for each GiB | Process beyond the array, MiB |\n|---|--:|--:|--:|--:|");
    for (const Setup *setup = setups; setup < setups + SETUPS; setup++) {
        double paces[SIZES];
        int sizes = quick ? 1 : SIZES;
        for (int i = 0; i < sizes; i++) {
            double mib = (double)(smallest << i) / MIB;
            Measurement run = measure_in_child(*setup, time_words, smallest << i);
            paces[i] = run.ms * 1024 / mib;
            printf("| %s | %.0f | %.0f | %.0f | %.0f |\n", setup->name, mib, run.ms, paces[i], run.last_mib - mib);
        }
        worst = fmax(worst, paces[sizes - 1] / paces[0]);
    }
    printf("\nA byte of the largest costs up to %.2f times one of the smallest; at most %.2f: %s\n\n", worst,
           MOST_SLOWDOWN, verdict(worst <= MOST_SLOWDOWN));
}

static Measurement time_bytes(int64_t n) {
    uint8_t *x = array_of_ones(n);
    kiln_collect_stats(1);
    step_bytes(n, x);
    check_device();
    for (int64_t i = 0; i < n; i++)
        if (x[i] != (uint8_t)(1 + i + (i >> 30)))
            fail("byte %lld is wrong", (long long)i);
    free(x);
    return (Measurement){.ms = kiln_last_call().total_ms};
}

void bench_indexes(bool quick) {
    int64_t n = (quick ? 1 : 4100) * MIB + 3;
    printf("| A loop over %lld bytes, each checked | ms |\n|---|--:|\n", (long long)n);
    for (const Setup *setup = setups; setup < setups + SETUPS; setup++)
        printf("| %s | %.0f |\n", setup->name, measure_in_child(*setup, time_bytes, n).ms);
    puts("");
}
