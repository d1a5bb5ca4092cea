// Scans, filters, histograms, conditional and strided writes and a time loop, on arrays four times the device's memory.
// The second time the arrays are kept, though only the smallest fits.
// env: KILN_MEMORY_LIMIT=60K
// peak: 61440
// parallel: running_total 60013
// parallel: keep_odd 60013
// parallel: repeat_some 50000
// parallel: reflect 60013
// parallel: count_bins 60013
// parallel: add_weights 60013
// parallel: clip 60013
// parallel: every_third 60013
// parallel: nudge 60013
// parallel: scale_rows 50000
// parallel: times_vector 284
// parallel: diffuse 60011
#include "parts/idioms.h"

int main(void) {
    RUN_IDIOMS((void), stdout);
    kiln_keep(x, sizeof x);
    kiln_keep(counts, sizeof counts);
    for (int i = 0; i < 3; i++) {
        clip(N, x);
        count_bins(N, x, counts);
        running_total(1000, x + i);
    }
    kiln_release(x);
    kiln_release(counts);
    printf("%u %u\n", hash(x, sizeof x), hash(counts, sizeof counts));
}
