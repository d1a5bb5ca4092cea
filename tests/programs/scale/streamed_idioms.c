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
// parallel: look_up_greatest 60013
#include "parts/idioms.h"

/* Every slice looks up what the first one found. */
KILN_COMPUTE void look_up_greatest(int n, const int *keys, const int table[1000], int *found) {
    int greatest = 0;
    for (int i = 0; i < n; i++) {
        if (keys[i] > greatest)
            greatest = keys[i];
        found[i] = table[greatest];
    }
}

static void show_lookups(void) {
    static int keys[N], table[1000], found[N];
    for (int i = 0; i < 1000; i++)
        table[i] = 7 * i + 1;
    keys[9] = 999;
    look_up_greatest(N, keys, table, found);
    printf("%u\n", hash(found, sizeof found));
}

int main(void) {
    show_lookups();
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
