/* One access's memory at one pointer: the unit that is tested, moved and scanned. */
#ifndef KILN_PIECE_H
#define KILN_PIECE_H

#include "geometry/lattice.h"

typedef struct {
    Span hull;
    const Lattice *shape; /* with its origin relative to `pointer`; null if the piece is all of its hull */
    Address pointer;
    uint64_t cell;  /* for a row, which table cell gave the pointer; else 0 */
    unsigned flags; /* KILN_RT_READ and its kin */
    int base;
    bool exact; /* every byte is touched */
} Piece;

typedef VECTOR(Piece) Pieces;

static inline bool piece_is_dense(const Piece *piece) { return !piece->shape || piece->shape->repeat_count == 0; }
static inline bool piece_is_written(const Piece *piece) { return piece->flags & KILN_RT_WRITE; }

/* At its own address. Only the bytes within the hull count. */
Lattice kiln_piece_lattice(const Piece *piece);

/* Whether it is cheaper to move the runs one by one than the hull with its gaps. True of a dense piece. */
bool kiln_piece_moves_by_runs(const Piece *piece);
/* Whether every byte that is moved for it is one that the program touches. */
static inline bool piece_moves_exactly(const Piece *piece) { return piece->exact && kiln_piece_moves_by_runs(piece); }
/* Pushes what to move for it. The set needs tidying afterwards. */
void kiln_piece_push_spans(const Piece *piece, Spans *spans);

#endif
