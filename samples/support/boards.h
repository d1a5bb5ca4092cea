/* The N-Queens search. What kernels call is in this header, where the translator sees it. */
#ifndef SAMPLES_BOARDS_H
#define SAMPLES_BOARDS_H

enum { MOST_QUEENS = 18 }; /* whose solutions still fit 32 bits */

/* The squares of the next row that are under attack: straight down, and along each diagonal. */
typedef struct {
    unsigned down, left, right;
} Board;

/* Every way to fill the first few rows. The caller frees them. */
Board *partial_boards(int n, int *count);
unsigned known_solutions(int n);

static inline unsigned whole_row(int n) { return (1u << n) - 1; }

static inline Board with_queen(Board board, unsigned square) {
    return (Board){board.down | square, (board.left | square) << 1, (board.right | square) >> 1};
}

static inline unsigned free_squares(Board board, unsigned row) {
    return row & ~(board.down | board.left | board.right);
}

static inline unsigned completions(Board start, unsigned row) {
    Board boards[MOST_QUEENS];
    unsigned untried[MOST_QUEENS];
    unsigned count = start.down == row;
    boards[0] = start;
    untried[0] = free_squares(start, row);
    for (int depth = 0; depth >= 0;) {
        if (untried[depth] == 0) {
            depth--;
            continue;
        }
        unsigned square = untried[depth] & -untried[depth];
        untried[depth] ^= square;
        Board next = with_queen(boards[depth], square);
        count += next.down == row;
        if (free_squares(next, row)) {
            boards[++depth] = next;
            untried[depth] = free_squares(next, row);
        }
    }
    return count;
}

#endif
