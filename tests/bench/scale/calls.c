/* The process's memory after the first tenth of a million small calls, and after all of them. */
#include "child.h"
#include "kernels.h"
#include "parts.h"
#include "support/common.h"
#include "timing.h"

#include <kiln.h>
#include <math.h>
#include <stdio.h>

enum { PLACES = 4093, LONGEST = 32 };
#define MOST_GROWTH_MIB 1.0

/* Each call has another address and length, so that nothing remembered by either could grow unseen. */
static Measurement make_calls(int64_t count) {
    static uint64_t x[PLACES + LONGEST];
    Measurement measurement = {0};
    uint64_t missing = 0;
    double started = now_ms();
    for (int64_t call = 0; call < count; call++) {
        int64_t n = 2 + call % (LONGEST - 1);
        kiln_collect_stats(call == 0);
        step_words(n, x + call % PLACES);
        missing += (uint64_t)(n * (n - 1) / 2);
        if (call == 0)
            check_device();
        if (call == count / 10)
            measurement.first_mib = resident_mib();
    }
    measurement.ms = now_ms() - started;
    measurement.last_mib = resident_mib();
    for (int i = 0; i < PLACES + LONGEST; i++)
        missing -= x[i];
    if (missing)
        fail("the calls' results are wrong");
    return measurement;
}

void bench_calls(bool quick) {
    static const Setup setups[] = {
        {"cpu", "cpu", "", ""}, {"vulkan", "vulkan", "", ""}, {"vulkan, copied", "vulkan", "copy", ""}};
    int count = quick ? 100 : 1000000;
    double worst = 0;
    printf("| %d calls | us for each | MiB after a tenth | MiB after all |\n|---|--:|--:|--:|\n", count);
    for (size_t i = 0; i < sizeof setups / sizeof *setups; i++) {
        Measurement run = measure_in_child(setups[i], make_calls, count);
        printf("| %s | %.1f | %.2f | %.2f |\n", setups[i].name, 1e3 * run.ms / count, run.first_mib, run.last_mib);
        worst = fmax(worst, run.last_mib - run.first_mib);
    }
    printf("\nGrowth %.2f MiB; at most %.0f: %s\n\n", worst, MOST_GROWTH_MIB, verdict(worst <= MOST_GROWTH_MIB));
}
