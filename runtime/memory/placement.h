/* One kernel's data on a device: made current before the kernel runs, and accounted for after it.
 * A placement is made and held between kiln_enter_kept and kiln_leave_kept, and used after that. */
#ifndef KILN_PLACEMENT_H
#define KILN_PLACEMENT_H

#include "memory/housing.h"

/* What the kernel does to one mirror. */
typedef struct {
    Mirror *mirror;
    Spans needed;  /* must be current before it runs */
    Spans certain; /* read for certain, and so readable */
    Spans all_written, some_written;
    VECTOR(const Piece *) strided;
    Spans written; /* all three of these */
    Buffer backup;
} Use;

typedef struct {
    Housing housing;
    Pieces pieces;
    Span *base_hulls;
    VECTOR(Use) uses;
    VECTOR(kiln_rt_range) ranges; /* for looked-up accesses */
} Placement;

/* Finds room for the pieces and uploads what the device lacks. `housing` has only its options set. */
kiln_status kiln_place(Placement *placement, Housing housing, const Pieces *pieces, int base_count);
/* Reserves its kept ranges until it ends. Also after a failure. */
void kiln_hold_placement(const Placement *placement);
Address kiln_base_shift(const Placement *placement, int base);

/* What a kernel with these pieces would take of a device's memory. */
Demand kiln_demand_of(const Pieces *pieces, int base_count);

/* Whether the host has all that the kernel reads, and still will after it has run. It can then be undone as it is. */
bool kiln_host_has_inputs(const Placement *placement);

/* Once the kernel is queued, one of these. */
void kiln_commit_placement(Placement *placement);
kiln_status kiln_undo_placement(Placement *placement);

/* After any of the above, even a failure. */
kiln_status kiln_end_placement(Placement *placement);

#endif
