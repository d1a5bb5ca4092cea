/* A copy of each watched range, and the set of its bytes that the copy is known to be right for. */
#include "memory/witness.h"

#include "base/host_memory.h"
#include "memory/registry.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Span span;
    char *bytes;
    const void *user;
    bool is_shared;
} Watched;

atomic_bool kiln_has_witnesses;

static struct {
    pthread_mutex_t lock;
    VECTOR(Watched) ranges;
    Spans known, results; /* the second lies within the first */
} witness = {.lock = PTHREAD_MUTEX_INITIALIZER};

static Watched *range_at(Address address) {
    for (size_t i = 0; i < witness.ranges.count; i++)
        if (span_holds(witness.ranges.at[i].span, (Span){address, address + 1}))
            return &witness.ranges.at[i];
    return NULL;
}

static bool note_user(Watched *range, const void *user) {
    range->is_shared |= user && range->user && range->user != user;
    range->user = user ? user : range->user;
    return !range->is_shared;
}

bool kiln_watch_range(Span kept, const void *user) {
    kiln_note_kept_cached(); /* so that host statements say what they write */
    pthread_mutex_lock(&witness.lock);
    char *bytes = range_at(kept.begin) ? NULL : malloc(span_size(kept));
    if (bytes)
        PUSH(witness.ranges, (Watched){kept, .bytes = bytes});
    bool is_private = range_at(kept.begin) && note_user(range_at(kept.begin), user);
    atomic_store(&kiln_has_witnesses, true);
    pthread_mutex_unlock(&witness.lock);
    return is_private;
}

void kiln_unwatch_range(Span kept) {
    pthread_mutex_lock(&witness.lock);
    Watched *range = range_at(kept.begin);
    if (range) {
        free(range->bytes);
        *range = witness.ranges.at[--witness.ranges.count];
    }
    kiln_spans_remove(&witness.known, kept);
    kiln_spans_remove(&witness.results, kept);
    pthread_mutex_unlock(&witness.lock);
}

static void witness_range(const Watched *range, const Spans *where) {
    Spans unknown = {0};
    kiln_spans_add_all(&unknown, where, range->span);
    if (unknown.count)
        kiln_spans_remove_all(&unknown, &witness.known);
    for (SpanWalk walk = walk_spans(&unknown, EVERYWHERE); next_span(&walk);)
        kiln_read_carefully(range->bytes + (walk.span.begin - range->span.begin), walk.span);
    kiln_spans_add_all(&witness.known, &unknown, EVERYWHERE);
    kiln_spans_free(&unknown);
}

void kiln_witness(const Spans *where) {
    pthread_mutex_lock(&witness.lock);
    for (size_t i = 0; i < witness.ranges.count; i++)
        witness_range(&witness.ranges.at[i], where);
    pthread_mutex_unlock(&witness.lock);
}

void kiln_witness_results(const Spans *where) {
    pthread_mutex_lock(&witness.lock);
    for (SpanWalk walk = walk_spans(where, EVERYWHERE); next_span(&walk);)
        kiln_spans_add_all(&witness.results, &witness.known, walk.span);
    pthread_mutex_unlock(&witness.lock);
}

void kiln_unwitness_now(const Spans *where) {
    pthread_mutex_lock(&witness.lock);
    kiln_spans_remove_all(&witness.known, where);
    kiln_spans_remove_all(&witness.results, where);
    pthread_mutex_unlock(&witness.lock);
}

/* Known bytes, which may run from one range into its neighbour. */
static Address first_change_in(Span span) {
    while (!span_is_empty(span)) {
        const Watched *range = range_at(span.begin);
        Span part = span_common(span, range->span);
        const char *was = range->bytes + (part.begin - range->span.begin), *now = pointer_to(part.begin);
        if (memcmp(was, now, span_size(part)) != 0)
            for (uint64_t i = 0; i < span_size(part); i++)
                if (was[i] != now[i])
                    return part.begin + i;
        span.begin = part.end;
    }
    return 0;
}

static Address first_change_among(const Spans *set, Span within) {
    Address changed = 0;
    for (SpanWalk walk = walk_spans(set, within); !changed && next_span(&walk);)
        changed = first_change_in(walk.span);
    return changed;
}

static void search_run(void *changed, Span part, int64_t run_begin) {
    (void)run_begin;
    if (!*(Address *)changed)
        *(Address *)changed = first_change_among(&witness.known, part);
}

Address kiln_first_unseen_change(const Piece *piece) {
    Address changed = 0;
    Lattice lattice = kiln_piece_lattice(piece);
    pthread_mutex_lock(&witness.lock);
    if (kiln_spans_overlap(&witness.known, piece->hull))
        kiln_lattice_visit(&lattice, piece->hull, search_run, &changed);
    pthread_mutex_unlock(&witness.lock);
    return changed;
}

Address kiln_first_changed_result(Span span) {
    pthread_mutex_lock(&witness.lock);
    Address changed = first_change_among(&witness.results, span);
    kiln_spans_remove(&witness.results, span);
    pthread_mutex_unlock(&witness.lock);
    return changed;
}
