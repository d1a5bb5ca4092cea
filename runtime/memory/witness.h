/* Remembers the host's bytes of kept ranges, to find changes that kiln_changed was not told of. It serves --check and
 * KILN_VERIFY. Any thread may call these, under any lock. */
#ifndef KILN_WITNESS_H
#define KILN_WITNESS_H

#include "geometry/piece.h"

#include <stdatomic.h>

/* Until this is set, the others have nothing to do. */
extern atomic_bool kiln_has_witnesses;

/* Begins to watch a kept range, if there is memory for a copy of it; and ends that. `user` stands for one of the
 * program's threads, or is null. Says whether no two of them have used the range. */
bool kiln_watch_range(Span kept, const void *user);
void kiln_unwatch_range(Span kept);

/* Remembers those watched bytes that it does not know yet. */
void kiln_witness(const Spans *where);
/* Kernels have written these, and the program has not fetched them. */
void kiln_witness_results(const Spans *where);
void kiln_unwitness_now(const Spans *where);
/* These bytes may change with the runtime's knowledge. */
static inline void kiln_unwitness(const Spans *where) {
    if (atomic_load_explicit(&kiln_has_witnesses, memory_order_relaxed))
        kiln_unwitness_now(where);
}

/* The first byte that has changed unseen, or 0: of a piece, or of the results within a span, which count as fetched
 * from then on. */
Address kiln_first_unseen_change(const Piece *piece);
Address kiln_first_changed_result(Span span);

#endif
