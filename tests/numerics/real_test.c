/* The device library's real functions, compiled natively, under the drivers that it may meet. */
#include "harness.h"
#include "simulated_driver.h"

static void be_inexact(void) { simulated_driver_is_exact = 0; }
static void be_exact(void) { simulated_driver_is_exact = 1; }

#ifdef __SSE2__
#include <xmmintrin.h>

enum { FLUSH_RESULTS_AND_OPERANDS = 0x8040 };

static void flush(void) { _mm_setcsr(_mm_getcsr() | FLUSH_RESULTS_AND_OPERANDS); }

static void flush_and_be_inexact(void) {
    flush();
    be_inexact();
}

static void restore(void) {
    _mm_setcsr(_mm_getcsr() & ~(unsigned)FLUSH_RESULTS_AND_OPERANDS);
    be_exact();
}
#endif

int main(int argc, char **argv) {
    static const setting settings[] = {
        {.name = "exact driver"},
        {.name = "inexact driver", .enter = be_inexact, .leave = be_exact},
#ifdef __SSE2__
        {"flushing", flush, restore, true, true, false, NULL},
        {"both", flush_and_be_inexact, restore, true, true, false, NULL},
#endif
    };
    return measure_functions(argc, argv, settings, sizeof settings / sizeof *settings);
}
