/* A conditional write's range may reach past its array into whatever lies there. So the copies are in a mapping of
 * their own, unmapped bytes read as zeros, and no byte is stored that has not changed. */
#include "checks/snapshot.h"

#include "base/host_memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static uint64_t mapped_size(const Snapshots *snapshots) { return MOMENT_COUNT * snapshots->size + 1; }

bool kiln_plan_snapshots(Snapshots *snapshots, const Pieces *pieces) {
    *snapshots = (Snapshots){0};
    Spans *spans = &snapshots->spans;
    for (size_t i = 0; i < pieces->count; i++)
        if (piece_is_written(&pieces->at[i]))
            kiln_piece_push_spans(&pieces->at[i], spans);
    kiln_spans_tidy(spans);
    snapshots->size = kiln_spans_size(spans, EVERYWHERE);
    void *copies = mmap(NULL, mapped_size(snapshots), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copies == MAP_FAILED)
        return false;
    snapshots->copies = copies;
    kiln_spans_remove(spans, span_at(copies, mapped_size(snapshots)));
    snapshots->offsets = kiln_zeroed(spans->count, sizeof *snapshots->offsets);
    for (size_t i = 1; i < spans->count; i++)
        snapshots->offsets[i] = snapshots->offsets[i - 1] + span_size(spans->at[i - 1]);
    return true;
}

void kiln_free_snapshots(Snapshots *snapshots) {
    if (snapshots->copies)
        munmap(snapshots->copies, mapped_size(snapshots));
    kiln_spans_free(&snapshots->spans);
    free(snapshots->offsets);
    *snapshots = (Snapshots){0};
}

static char *copy_of(const Snapshots *snapshots, Moment moment, size_t index) {
    return snapshots->copies + moment * snapshots->size + snapshots->offsets[index];
}

void kiln_take_snapshot(const Snapshots *snapshots, Moment moment) {
    for (size_t i = 0; i < snapshots->spans.count; i++)
        kiln_read_carefully(copy_of(snapshots, moment, i), snapshots->spans.at[i]);
}

const char *kiln_snapshot_at(const Snapshots *snapshots, Moment moment, Span span) {
    size_t index = kiln_spans_find(&snapshots->spans, span.begin);
    if (index == snapshots->spans.count || !span_holds(snapshots->spans.at[index], span))
        return NULL;
    return copy_of(snapshots, moment, index) + (span.begin - snapshots->spans.at[index].begin);
}

typedef struct {
    const Snapshots *snapshots;
    Moment from, to;
    bool stores;
    Span changed;
} Difference;

static void visit_part(Difference *difference, Span part) {
    const char *from = kiln_snapshot_at(difference->snapshots, difference->from, part);
    const char *to = kiln_snapshot_at(difference->snapshots, difference->to, part);
    uint64_t first = 0, end = span_size(part);
    if (memcmp(from, to, end) == 0)
        return;
    while (from[first] == to[first])
        first++;
    while (from[end - 1] == to[end - 1])
        end--;
    difference->changed = span_hull(difference->changed, (Span){part.begin + first, part.begin + end});
    for (uint64_t i = first; difference->stores && i < end; i++)
        if (from[i] != to[i])
            *(volatile char *)pointer_to(part.begin + i) = to[i];
}

static void visit_run(void *context, Span run, int64_t run_begin) {
    (void)run_begin;
    Difference *difference = context;
    for (SpanWalk walk = walk_spans(&difference->snapshots->spans, run); next_span(&walk);)
        visit_part(difference, walk.span);
}

static Span visit(Difference difference, const Piece *piece, Span within) {
    Lattice lattice = kiln_piece_lattice(piece);
    kiln_lattice_visit(&lattice, span_common(piece->hull, within), visit_run, &difference);
    return difference.changed;
}

Span kiln_changed_hull(const Snapshots *snapshots, const Piece *piece, Moment a, Moment b) {
    return visit((Difference){snapshots, a, b, .stores = false}, piece, EVERYWHERE);
}

void kiln_store_snapshot(const Snapshots *snapshots, const Piece *piece, Span within, Moment from, Moment to) {
    visit((Difference){snapshots, from, to, .stores = true}, piece, within);
}
