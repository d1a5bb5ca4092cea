/* kiln-bench: Kiln beside hand-written peers, as tables of times and ratios. docs/performance.md has the method.
 *
 * The exit status tells only whether the results were right. Times depend on the machine, so they are shown beside
 * their targets and fail nothing. */
#include "tables.h"

#include <stdio.h>

static const Table *const tables[] = {&cpu_table,      &gpu_table,  &grid_cpu_table,
                                      &grid_gpu_table, &auto_table, &paths_table};
enum { TABLE_COUNT = sizeof tables / sizeof *tables };

int main(int argc, char **argv) {
    for (int t = 0; t < TABLE_COUNT; t++) {
        offer_word(TABLE_WORD, tables[t]->name);
        tables[t]->offer();
    }
    parse_options(argc, argv);
    setvbuf(stdout, NULL, _IOLBF, 0);

    bool is_right = true;
    for (int t = 0; t < TABLE_COUNT; t++)
        if (is_chosen(TABLE_WORD, tables[t]->name) && (tables[t] == &paths_table || !is_narrowed(PATH_WORD)))
            is_right &= tables[t]->run();
    return !is_right;
}
