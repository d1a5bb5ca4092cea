/* The memory that a nest may write, as it is at three moments. */
#ifndef KILN_SNAPSHOT_H
#define KILN_SNAPSHOT_H

#include "geometry/piece.h"

typedef enum { AT_START, AFTER_PLAIN_C, AFTER_KERNEL, MOMENT_COUNT } Moment;

typedef struct {
    Spans spans;
    uint64_t *offsets; /* of each span in a copy */
    uint64_t size;     /* of one copy */
    char *copies;
} Snapshots;

/* Makes room; taking and storing them then allocates nothing. False: there is none. Free them either way. */
bool kiln_plan_snapshots(Snapshots *snapshots, const Pieces *pieces);
void kiln_take_snapshot(const Snapshots *snapshots, Moment moment);
void kiln_free_snapshots(Snapshots *snapshots);

/* Null if these bytes are not among them. */
const char *kiln_snapshot_at(const Snapshots *snapshots, Moment moment, Span span);
/* From the piece's first byte that differs between two moments to its last. */
Span kiln_changed_hull(const Snapshots *snapshots, const Piece *piece, Moment a, Moment b);
/* Takes the piece's bytes within a span from one moment to another, storing only those that differ. */
void kiln_store_snapshot(const Snapshots *snapshots, const Piece *piece, Span within, Moment from, Moment to);

#endif
