/* One nest divided among ranks. Rank r runs cell r, if there is one. A nest that must stay in one piece is a single
 * cell: were each rank to run it, their results could differ in rounding, or in the order of atomics.
 *
 * Arrays lie at other addresses on each rank, so none is ever sent. Instead every rank works out what each cell writes,
 * and they vote on a hash of that before any begins. */
#ifndef KILN_DIVISION_H
#define KILN_DIVISION_H

#include "mpi/ballot.h"
#include "nests/split/cells.h"
#include "nests/stages.h"

/* Memory that one cell writes. */
typedef struct {
    int cell;
    Span hull;
    Lattice lattice;
    bool is_exact; /* else its changes are found by comparing, and so it must start equal on all ranks */
} Region;

typedef struct {
    Ranks *ranks;
    NestRun *run;
    Cells cells;
    Share share;
    ScanPlan *scan;
    char *prefixes;         /* a scan's state before each cell, and after the last */
    VECTOR(Region) regions; /* in the cells' order */
    Merges merges;
    char *unmerged; /* their numbers as they were, one span after another */
    uint64_t hash;
    char *parcel, *inbox; /* what this rank sends, and room for any other's */
} Division;

static inline bool has_cell(const Division *division) {
    return (uint64_t)division->ranks->rank < division->cells.count;
}

/* sharing.c */
kiln_status kiln_share_nest(Ranks *ranks, NestRun *run, const Setting *setting, kiln_status examined);

/* regions.c */
/* Lists the regions and merges. Leaves `hash` 0 if the nest cannot be divided after all. */
kiln_status kiln_list_regions(Division *division);
/* Makes the run a share that is about to run this cell. */
kiln_status kiln_enter_cell(Division *division, int cell);
void kiln_leave_cell(Division *division);

/* exchange.c and pooling.c: before this rank's cell runs, after it, and once all ranks have come through. */
kiln_status kiln_start_parcel(Division *division);
kiln_status kiln_finish_parcel(Division *division);
void kiln_exchange_parcels(Division *division);
kiln_status kiln_start_pooling(Division *division);
kiln_status kiln_finish_pooling(const Division *division);
void kiln_pool_merges(const Division *division);

/* Zeroed memory that may be as large as the user's arrays. */
kiln_status kiln_get_buffer(uint64_t size, char **buffer);

#endif
