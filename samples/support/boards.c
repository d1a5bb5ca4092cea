/* Cuts the N-Queens search into many short ones. */
#include "boards.h"
#include "common.h"

enum {
    ROWS_LEFT = 9, /* for each board's own search, which then stays within any driver's limit on loops */
    MOST_FIRST_ROWS = 6
};

/* Gives the new count. With no `boards` it only counts. */
static int list_boards(Board board, unsigned row, int rows, Board *boards, int count) {
    if (rows == 0 && boards)
        boards[count] = board;
    if (rows == 0)
        return count + 1;
    for (unsigned squares = free_squares(board, row); squares; squares &= squares - 1)
        count = list_boards(with_queen(board, squares & -squares), row, rows - 1, boards, count);
    return count;
}

Board *partial_boards(int n, int *count) {
    int rows = n - ROWS_LEFT < 1 ? 1 : n - ROWS_LEFT < MOST_FIRST_ROWS ? n - ROWS_LEFT : MOST_FIRST_ROWS;
    *count = list_boards((Board){0}, whole_row(n), rows, NULL, 0);
    Board *boards = allocate((size_t)*count, sizeof *boards);
    list_boards((Board){0}, whole_row(n), rows, boards, 0);
    return boards;
}

unsigned known_solutions(int n) {
    static const unsigned known[MOST_QUEENS + 1] = {
        0, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104, 666090624};
    return known[n];
}
