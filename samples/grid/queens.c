/* Counts the ways to place N queens. The host lists the partial boards, and each thread completes one of them on a
 * stack of its own. A group adds up its counts in shared memory, so that few atomics reach the total. */
#include "support/boards.h"
#include "support/common.h"
#include "support/progress.h"
#include "support/table.h"

#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 64 };

KILN_KERNEL static void count_solutions(int count, const Board *boards, unsigned row, unsigned *solutions) {
    KILN_SHARED unsigned in_group;
    if (kiln_local_id(0) == 0)
        in_group = 0;
    kiln_barrier();
    if (kiln_global_id(0) < count)
        kiln_atomic_add(&in_group, completions(boards[kiln_global_id(0)], row));
    kiln_barrier();
    if (kiln_local_id(0) == 0)
        kiln_atomic_add(solutions, in_group); // NOLINT(*uninitialized*): this thread has set it above
}

KILN_COMPUTE static unsigned count_in_a_loop(int count, const Board *boards, unsigned row) {
    unsigned solutions = 0;
    for (int i = 0; i < count; i++)
        solutions += completions(boards[i], row);
    return solutions;
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 1, "[N]");
    show_progress();
    int n = argc > 1 ? parse_number(argv[1], "the number of queens", 1, MOST_QUEENS) : 14, count;
    Board *boards = partial_boards(n, &count);

    printf("%d queens, from %d partial boards\n\n", n, count);
    unsigned solutions = 0;
    Table table = {.outputs = {{.data = &solutions, .count = sizeof solutions, .type = BYTES}}};
    while (table_next_row(&table)) {
        solutions = 0;
        if (table_wants_plain_c(&table))
            solutions = count_in_a_loop(count, boards, whole_row(n));
        else
            KILN_LAUNCH(count_solutions(count, boards, whole_row(n), &solutions),
                        .groups = {(count + THREADS - 1) / THREADS}, .threads = {THREADS});
        table_add_call(&table);
    }
    printf("\nThere are %u solutions.\n", solutions);
    if (solutions != known_solutions(n))
        fail("there should be %u", known_solutions(n));

    free(boards);
    return table.failed;
}
