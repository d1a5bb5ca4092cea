/* Turns pieces into spans. */
#include "geometry/piece.h"

enum {
    FEW_RUNS = 4,
    WIDE_GAP = 4096 /* copying this much costs about what starting one more copy does */
};

Lattice kiln_piece_lattice(const Piece *piece) {
    if (!piece->shape)
        return (Lattice){.origin = (int64_t)piece->hull.begin, .run = span_size(piece->hull)};
    Lattice lattice = *piece->shape;
    lattice.origin += (int64_t)piece->pointer;
    return lattice;
}

bool kiln_piece_moves_by_runs(const Piece *piece) {
    if (piece_is_dense(piece))
        return true;
    double runs = kiln_lattice_run_count(piece->shape), run = (double)piece->shape->run;
    double gap = (double)kiln_lattice_length(piece->shape) / runs - run;
    return runs <= (double)FEW_RUNS || (gap >= (double)WIDE_GAP && gap >= run);
}

static void push_run(void *context, Span part, int64_t run_begin) {
    (void)run_begin;
    PUSH(*(Spans *)context, part);
}

void kiln_piece_push_spans(const Piece *piece, Spans *spans) {
    if (piece_is_dense(piece) || !kiln_piece_moves_by_runs(piece)) {
        PUSH(*spans, piece->hull);
        return;
    }
    Lattice lattice = kiln_piece_lattice(piece);
    kiln_lattice_visit(&lattice, piece->hull, push_run, spans);
}
