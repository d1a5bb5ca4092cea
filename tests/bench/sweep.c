/* The table `auto`: Kiln's own choice of device beside each forced one, over a range of sizes. */
#include "chart.h"
#include "race.h"
#include "tables.h"

#include <math.h>
#include <stdio.h>

enum { LEAST_BITS = 4, MOST_SHORT_BITS = 20, BITS_APART = 2, QUICK_BITS_APART = 16, TURN_MS = 6 };
enum { MOST_OVERHEAD_NS = 50 };
#define MOST_RATIO 1.2

enum { PLAIN, OPENMP, ISPC, SERIAL, CPU, VULKAN, AUTO, COLUMNS };

static const Entrant columns[COLUMNS] = {
    {.name = "plain"},
    {.name = "openmp"},
    {.name = "ispc"},
    {"serial", .device = "serial"},
    {"forced-cpu", .device = "cpu"},
    {"vulkan", .device = "vulkan"},
    {"auto", .device = "auto"},
};

typedef struct {
    const char *name;
    Workload (*describe)(int bits);
    int most_bits; /* of its elements */
    bool is_square;
    bool is_extra; /* it runs only if named, and without the peers that need large or round sizes */
} SweptRow;

static const SweptRow rows[] = {
    {"vector-add", vector_add_workload, .most_bits = 26}, {"map", map_workload, .most_bits = 26},
    {"dot", dot_workload, 24, .is_extra = true},          {"matvec", matvec_workload, 22, true, true},
    {"matmul", matmul_workload, 16, true, true},          {"julia", julia_workload, 16, true, true},
    {"jacobi", jacobi_workload, 18, true, true},          {"softmax", softmax_workload, 20, true, true},
    {"spmv", spmv_workload, 18, .is_extra = true},        {"fft", fft_workload, 18, .is_extra = true},
};

enum { ROW_COUNT = sizeof rows / sizeof *rows };

typedef struct {
    Chart chart;
    double worst_ratio, worst_overhead_ns;
    bool has_overhead, is_right;
} Sweep;

static void offer(void) {
    for (int r = 0; r < ROW_COUNT; r++)
        offer_word(ROW_WORD, rows[r].name);
    for (int c = 0; c < AUTO; c++)
        offer_word(PEER_WORD, columns[c].name);
}

static void print_heading(void) {
    printf(
        "\n## auto\n\nWhole calls on arrays in the host's memory, in ms. The ratio is `auto` over the best of Kiln's "
        "forced devices.\n\n| %-10s | Size |",
        "Kernel");
    for (int c = 0; c < COLUMNS; c++)
        printf(" %9s |", columns[c].name);
    puts(" Chose  | Ratio |\n|---|---|--:|--:|--:|--:|--:|--:|--:|---|--:|");
}

/* 0 if either side has no time. */
static double ratio_to_best_forced(const Result *results) {
    double best = INFINITY;
    for (int c = SERIAL; c < AUTO; c++)
        if (results[c].outcome == TIMED)
            best = fmin(best, results[c].ms);
    return results[AUTO].outcome == TIMED ? results[AUTO].ms / best : 0;
}

static void note_point(Sweep *sweep, Panel *panel, int bits, const Result *results) {
    for (int c = 0; c < COLUMNS; c++)
        panel->ms[c][panel->point_count] = results[c].outcome == TIMED ? results[c].ms : 0;
    panel->bits[panel->point_count++] = bits;
    sweep->worst_ratio = fmax(sweep->worst_ratio, ratio_to_best_forced(results));
    if (bits == LEAST_BITS && results[PLAIN].outcome == TIMED && results[AUTO].outcome == TIMED) {
        double overhead = 1e6 * (results[AUTO].ms - results[PLAIN].ms);
        sweep->worst_overhead_ns = sweep->has_overhead ? fmax(sweep->worst_overhead_ns, overhead) : overhead;
        sweep->has_overhead = true;
    }
}

static bool enters(const SweptRow *row, int column) {
    bool needs_size = column == ISPC || column == VULKAN;
    return column == AUTO || (is_chosen(PEER_WORD, columns[column].name) && !(row->is_extra && needs_size));
}

static void run_point(Sweep *sweep, Panel *panel, const SweptRow *row, int bits) {
    const Entrant *entrants[COLUMNS];
    for (int c = 0; c < COLUMNS; c++)
        entrants[c] = enters(row, c) ? &columns[c] : NULL;
    Workload workload = row->describe(row->is_square ? bits / 2 : bits);
    Result results[COLUMNS];
    sweep->is_right &= race(&workload, entrants, COLUMNS, TURN_MS, results);
    note_point(sweep, panel, bits, results);

    printf("| %-10s | 2^%-2d |", panel->title, bits);
    for (int c = 0; c < COLUMNS; c++)
        print_result(&results[c]);
    printf(" %-6s |", results[AUTO].note);
    if (ratio_to_best_forced(results) > 0)
        printf(" %5.2f", ratio_to_best_forced(results));
    puts(" |");
}

static void run_row(Sweep *sweep, const SweptRow *row) {
    Panel uncharted = {0}, *panel = row->is_extra ? &uncharted : &sweep->chart.panels[sweep->chart.panel_count++];
    panel->title = row->name;
    int first = options.bits ? options.bits : LEAST_BITS;
    int last = options.bits ? options.bits : options.effort == FULL ? row->most_bits : MOST_SHORT_BITS;
    for (int bits = first; bits <= last && bits <= row->most_bits;
         bits += options.effort == QUICK ? QUICK_BITS_APART : BITS_APART)
        run_point(sweep, panel, row, bits);
}

static void print_targets(const Sweep *sweep) {
    puts("\n| Figure | Measured | At most |\n|---|--:|---|");
    if (sweep->worst_ratio > 0)
        printf("| worst ratio | %.2f | %.1f, %s |\n", sweep->worst_ratio, MOST_RATIO,
               verdict(sweep->worst_ratio <= MOST_RATIO));
    if (sweep->has_overhead)
        printf("| ns over plain C on 16 elements | %.0f | %d, %s |\n", sweep->worst_overhead_ns, MOST_OVERHEAD_NS,
               verdict(sweep->worst_overhead_ns <= MOST_OVERHEAD_NS));
}

static bool has_chosen_peer(void) {
    for (int c = 0; c < AUTO; c++)
        if (is_chosen(PEER_WORD, columns[c].name))
            return true;
    return false;
}

static bool run(void) {
    Sweep sweep = {
        .chart = {.line_count = COLUMNS,
                  .lines = {"plain C", "OpenMP", "ISPC", "Kiln serial", "Kiln cpu", "Kiln vulkan", "Kiln auto"}},
        .is_right = true};
    bool has_rows = false;
    for (int r = 0; r < ROW_COUNT && has_chosen_peer(); r++) {
        if (!is_chosen(ROW_WORD, rows[r].name) ||
            (rows[r].is_extra && !(is_narrowed(ROW_WORD) && is_narrowed(TABLE_WORD))))
            continue;
        if (!has_rows)
            print_heading();
        has_rows = true;
        run_row(&sweep, &rows[r]);
    }
    if (has_rows && options.effort != QUICK)
        print_targets(&sweep);
    if (sweep.chart.panel_count > 0 && options.chart)
        write_chart(&sweep.chart, options.chart);
    return sweep.is_right;
}

const Table auto_table = {"auto", offer, run};
