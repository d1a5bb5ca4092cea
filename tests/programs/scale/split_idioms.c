// Scans, filters, histograms, conditional and strided writes and a time loop, on several devices that each lack room.
// Kept results must reach the devices that share the next nest, and theirs must reach the one after that.
// env: KILN_MEMORY_LIMIT=100K
// device: vulkan+vulkan+cpu
// parallel: running_total 60013
// parallel: keep_odd 60013
// parallel: repeat_some 50000
// parallel: count_bins 60013
// parallel: add_weights 60013
// parallel: clip 60013
// parallel: every_third 60013
// parallel: scale_rows 50000
// parallel: times_vector 284
// parallel: diffuse 60011
#include "parts/idioms.h"

KILN_COMPUTE void bump(int n, unsigned *words) {
    for (int i = 0; i < n; i++)
        words[i] = words[i] * 5 + 1;
}

typedef struct {
    int count, flags;
} Tally;

/* Each iteration's members lie apart from the others', but those of all iterations interleave. */
KILN_COMPUTE void tally(int n, const int *to, Tally *tallies) {
    for (int i = 0; i < n; i++) {
        tallies[to[i]].flags |= 4;
        tallies[to[i]].count += 3;
    }
}

int main(void) {
    RUN_IDIOMS((void), stdout);
    enum { FEW = 5000 };
    kiln_keep(x, FEW * sizeof *x);
    KILN_LAUNCH(bump(FEW, x), .device = "vulkan");
    clip(FEW, x);
    KILN_LAUNCH(bump(FEW, x), .device = "vulkan");
    kiln_release(x);
    printf("%u\n", hash(x, sizeof x));
    Tally tallies[] = {{1, 1}, {1, 1}, {1, 1}, {1, 1}};
    tally(4, (const int[]){2, 0, 3, 1}, tallies);
    printf("%u\n", hash(tallies, sizeof tallies));
}
