/* Races each chosen row, prints it, and sums the table up against its targets. */
#include "comparison.h"
#include "tables.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { FULL_TURN_MS = 40, SHORT_TURN_MS = 25 };

typedef struct {
    const Comparison *comparison;
    const Entrant *columns[MOST_ENTRANTS];
    int column_count;
    Result results[MOST_ROWS][MOST_ENTRANTS];
} Sheet;

void offer_comparison(const Comparison *comparison) {
    for (const Row *row = comparison->rows; row->name; row++)
        offer_word(ROW_WORD, row->name);
    for (const Entrant *entrant = comparison->entrants + 1; entrant->name; entrant++)
        offer_word(PEER_WORD, entrant->name);
}

static int bits_of(const Row *row) {
    if (options.bits)
        return options.bits;
    return options.effort == QUICK ? row->least_bits : options.effort == SHORT ? row->short_bits : row->bits;
}

static bool is_wanted(const Row *row) {
    return is_chosen(ROW_WORD, row->name) && (!row->only_peer || is_chosen(PEER_WORD, row->only_peer)) &&
           bits_of(row) >= row->least_bits && bits_of(row) <= row->most_bits;
}

/* 0 if either has no time. */
static double speed_of(const Result *results, int column) {
    return results[0].outcome == TIMED && results[column].outcome == TIMED ? results[column].ms / results[0].ms : 0;
}

static void print_heading(const Sheet *sheet) {
    printf("\n## %s\n\n%s\nTimes are in ms. \"vs\" is the peer's time over Kiln's, so above 1 Kiln is faster.\n\n",
           sheet->comparison->name, sheet->comparison->explanation);
    printf("| %-12s | %-6s |", "Kernel", "Size");
    for (int c = 0; c < sheet->column_count; c++)
        printf(c ? " %9s |    vs |" : " %9s |", sheet->columns[c]->name);
    printf("\n|---|---|--:|");
    for (int c = 1; c < sheet->column_count; c++)
        printf("--:|--:|");
    putchar('\n');
}

static void print_row(const Sheet *sheet, const Row *row, const Result *results) {
    char size[16];
    if (row->is_square)
        snprintf(size, sizeof size, "%d^2", 1 << bits_of(row));
    else
        snprintf(size, sizeof size, "2^%d", bits_of(row));
    printf("| %-12s | %-6s |", row->name, size);
    for (int c = 0; c < sheet->column_count; c++) {
        print_result(&results[c]);
        if (c > 0 && speed_of(results, c) > 0)
            printf(" %5.2f |", speed_of(results, c));
        else if (c > 0)
            printf("       |");
    }
    putchar('\n');
}

static bool run_row(const Sheet *sheet, const Row *row, Result *results) {
    const Entrant *entrants[MOST_ENTRANTS];
    for (int c = 0; c < sheet->column_count; c++) {
        bool enters = c == 0 || !row->only_peer || strcmp(row->only_peer, sheet->columns[c]->name) == 0;
        entrants[c] = enters ? sheet->columns[c] : NULL;
    }
    Workload workload = row->describe(bits_of(row));
    bool is_right =
        race(&workload, entrants, sheet->column_count, options.effort == SHORT ? SHORT_TURN_MS : FULL_TURN_MS, results);
    print_row(sheet, row, results);
    return is_right;
}

static bool counts_towards(const Target *target, const Row *row) {
    if (target->summary == ONE_ROW)
        return strcmp(target->row, row->name) == 0;
    return !row->only_peer && !(target->summary == MEAN_NOT_BOUND_BY_MEMORY && row->is_bound_by_memory);
}

static void print_target(const Sheet *sheet, const Target *target, int column) {
    static const char *const titles[] = {[MEAN] = "geometric mean",
                                         [MEAN_NOT_BOUND_BY_MEMORY] = "geometric mean, not bound by memory",
                                         [WORST] = "worst kernel"};
    const Row *rows = sheet->comparison->rows;
    double logarithms = 0, worst = INFINITY;
    int count = 0, all = 0;
    for (int r = 0; rows[r].name; r++) {
        double speed = counts_towards(target, &rows[r]) ? speed_of(sheet->results[r], column) : 0;
        all += counts_towards(target, &rows[r]);
        if (speed > 0) {
            logarithms += log(speed);
            worst = fmin(worst, speed);
            count++;
        }
    }
    if (count == 0)
        return;
    double figure = target->summary == WORST ? worst : exp(logarithms / count);
    printf("| %-8s | %-35s | %2d of %2d | %5.2f |", target->peer,
           target->summary == ONE_ROW ? target->row : titles[target->summary], count, all, figure);
    if (target->least_speed > 0)
        printf(" %.2f", target->least_speed);
    if (target->least_speed > 0 && count == all && options.effort == FULL && !options.bits)
        printf(", %s", verdict(figure >= target->least_speed));
    puts(" |");
}

static void print_targets(const Sheet *sheet) {
    printf("\n| %-8s | %-35s | Kernels  |    vs | At least |\n|---|---|---|--:|---|\n", "Peer", "Figure");
    for (const Target *target = sheet->comparison->targets; target->peer; target++)
        for (int c = 1; c < sheet->column_count; c++)
            if (strcmp(sheet->columns[c]->name, target->peer) == 0)
                print_target(sheet, target, c);
}

static void print_notes(const Sheet *sheet) {
    putchar('\n');
    for (int c = 1; c < sheet->column_count; c++)
        for (int r = 0; r < MOST_ROWS; r++)
            if (sheet->results[r][c].note[0]) {
                printf("- %s: %s\n", sheet->columns[c]->name, sheet->results[r][c].note);
                break;
            }
}

bool run_comparison(const Comparison *comparison) {
    Sheet sheet = {comparison, .columns = {comparison->entrants}, .column_count = 1};
    for (const Entrant *entrant = comparison->entrants + 1; entrant->name; entrant++)
        if (is_chosen(PEER_WORD, entrant->name))
            sheet.columns[sheet.column_count++] = entrant;

    bool is_right = true, has_heading = false;
    for (int r = 0; sheet.column_count > 1 && comparison->rows[r].name; r++) {
        if (!is_wanted(&comparison->rows[r]))
            continue;
        if (!has_heading)
            print_heading(&sheet);
        has_heading = true;
        is_right &= run_row(&sheet, &comparison->rows[r], sheet.results[r]);
    }
    if (has_heading && options.effort != QUICK) {
        print_targets(&sheet);
        print_notes(&sheet);
    }
    return is_right;
}
