/* Work whose iterations share a result: sum, scan, filter and histogram. */
#include "workload.h"

#include <kiln.h>

/* As in the shaders. */
enum { SUM_TILE = GROUP_SIZE * 64, SCAN_TILE = GROUP_SIZE * 16, HISTOGRAM_TILE = GROUP_SIZE * 128, BINS = 256 };
enum { SCAN_TILE_TOTALS, SCAN_OFFSETS, SCAN_WRITE };

KILN_COMPUTE static void sum(int n, const float *x, float *result) {
    float total = 0;
    for (int i = 0; i < n; i++)
        total += x[i];
    *result = total;
}

KILN_COMPUTE static void scan(int n, const unsigned *x, unsigned *sums) {
    unsigned total = 0;
    for (int i = 0; i < n; i++) {
        total += x[i];
        sums[i] = total;
    }
}

KILN_COMPUTE static int filter(int n, unsigned limit, const unsigned *x, unsigned *kept) {
    int count = 0;
    for (int i = 0; i < n; i++)
        if (x[i] < limit)
            kept[count++] = x[i];
    return count;
}

KILN_COMPUTE static void histogram(int n, const unsigned *x, unsigned *bins) {
    for (int b = 0; b < BINS; b++)
        bins[b] = 0;
    for (int i = 0; i < n; i++)
        bins[x[i] % BINS]++;
}

static void call_sum(int n, void *const *arrays) { sum(n, arrays[0], arrays[1]); }
static void call_scan(int n, void *const *arrays) { scan(n, arrays[0], arrays[1]); }
static void call_filter(int n, void *const *arrays) { filter(n, (unsigned)n / 2, arrays[0], arrays[1]); }
static void call_histogram(int n, void *const *arrays) { histogram(n, arrays[0], arrays[1]); }

Workload sum_workload(int bits) {
    int n = 1 << bits;
    uint32_t tiles = groups_for(n, SUM_TILE);
    return (Workload){
        .n = n,
        .call = call_sum,
        .arrays = {{INPUT, n, .fill = fill_whole_floats}, {OUTPUT, .count = 1}, {SCRATCH, .count = (int)tiles}},
        .passes = {{&sum_shader, .groups = {tiles}, .pushed = {(uint32_t)n}},
                   {&sum_shader, .groups = {1}, .pushed = {tiles}, .constants = {1}}},
    };
}

/* A filter is a scan of its predicate. It keeps exactly half of the shuffled numbers. */
static Workload scan_or_filter(int bits, uint32_t is_filter) {
    int n = 1 << bits;
    uint32_t count = (uint32_t)n, tiles = groups_for(n, SCAN_TILE);
    return (Workload){
        .n = n,
        .call = is_filter ? call_filter : call_scan,
        .arrays = {{INPUT, n, .fill = fill_shuffled},
                   {OUTPUT, .count = is_filter ? n / 2 : n},
                   {SCRATCH, .count = (int)tiles}},
        .passes = {{&scan_shader, {tiles}, {count, count / 2}, {SCAN_TILE_TOTALS, is_filter}},
                   {&scan_shader, {1}, {tiles}, {SCAN_OFFSETS, is_filter}},
                   {&scan_shader, {tiles}, {count, count / 2}, {SCAN_WRITE, is_filter}}},
    };
}

Workload scan_workload(int bits) { return scan_or_filter(bits, 0); }
Workload filter_workload(int bits) { return scan_or_filter(bits, 1); }

Workload histogram_workload(int bits) {
    int n = 1 << bits;
    return (Workload){
        .n = n,
        .call = call_histogram,
        .arrays = {{INPUT, n, .fill = fill_shuffled}, {OUTPUT, .count = BINS}},
        .passes = {{&histogram_shader, .groups = {1}, .constants = {1}},
                   {&histogram_shader, .groups = {groups_for(n, HISTOGRAM_TILE)}, .pushed = {(uint32_t)n}}},
    };
}
