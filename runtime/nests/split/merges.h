/* Numbers that a nest only updates, in a way whose order does not matter: histograms, scatter-adds and atomics whose
 * old values go unused. Each device or rank updates a copy, and what each has contributed is merged afterwards. */
#ifndef KILN_MERGES_H
#define KILN_MERGES_H

#include "geometry/piece.h"

typedef struct {
    Span span;
    Address pointer; /* that it was reached through */
    unsigned flags;  /* KILN_RT_MERGED(...) */
} Merge;

typedef VECTOR(Merge) Merges;

static inline bool piece_is_merged(const Piece *piece) { return piece->flags & KILN_RT_MERGES; }
static inline unsigned merge_flags_of(const Piece *piece) { return piece->flags & KILN_RT_MERGE_BITS; }

/* In the pieces' order, with no byte twice. False if some number is misaligned, or two rules meet. */
bool kiln_list_merges(const Pieces *pieces, Merges *merges);

/* Each of these takes `size` bytes of a merge's numbers. A contribution has the same form as they do. */

/* Turns a copy's results into its contribution. */
void kiln_find_contribution(const Merge *merge, char *after, const char *before, uint64_t size);
/* Folds one into numbers, or into another. Where it changes nothing, `into` is not even read. */
void kiln_contribute(const Merge *merge, char *into, const char *contribution, uint64_t size);

#endif
