/* Counts the ways to place N queens, on any number of MPI ranks: mpirun -n 4 mpi_queens 16
 *
 * Every rank lists the same partial boards. The launch gives each a part of the list, and adds up their counts. */
#include "support/boards.h"
#include "support/common.h"
#include "support/progress.h"

#include <kiln/mpi.h>
#include <stdio.h>
#include <stdlib.h>

KILN_COMPUTE static void count_solutions(int count, const Board *boards, unsigned row, long long *solutions) {
    long long sum = 0;
    for (int i = 0; i < count; i++)
        sum += completions(boards[i], row);
    *solutions = sum;
}

/* Neighbouring boards are about equally hard, and ranks take equal runs of the list. */
static void shuffle(Board *boards, int count) {
    unsigned state = 1;
    for (int i = count - 1; i > 0; i--) {
        int other = (int)((double)random_fraction(&state) * (i + 1));
        Board board = boards[i];
        boards[i] = boards[other];
        boards[other] = board;
    }
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 1, "[N]");
    int n = argc > 1 ? parse_number(argv[1], "the number of queens", 1, MOST_QUEENS) : 14, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank == 0)
        show_progress();
    int count;
    Board *boards = partial_boards(n, &count);
    shuffle(boards, count);

    long long solutions = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    double started = MPI_Wtime();
    KILN_MPI_LAUNCH(MPI_COMM_WORLD, count_solutions(count, boards, whole_row(n), &solutions));
    double seconds = MPI_Wtime() - started;

    if (solutions != known_solutions(n))
        fail("rank %d counts %lld solutions, and there are %u", rank, solutions, known_solutions(n));
    if (rank == 0)
        printf("%d queens: %lld solutions on %d ranks in %.3f s\n", n, solutions, ranks, seconds);
    free(boards);
    MPI_Finalize();
    return 0;
}
