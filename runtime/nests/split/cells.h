/* Cuts a nest into cells that write apart, so that each may run on a copy of the data, beside the others. */
#ifndef KILN_CELLS_H
#define KILN_CELLS_H

#include "nests/nest.h"

/* Nearly equal runs of `unit` iterations. */
typedef struct {
    Slice range;
    uint64_t unit, count;
} Cells;

/* Whether anything but its writes stands in the way. */
bool kiln_may_be_divided(const NestRun *run);

bool kiln_has_bounded_writes(const Stage *stage);

/* Cells [first, end). */
Slice kiln_cell_slice(Cells cells, uint64_t first, uint64_t end);

/* At most so many, for the iterations still to run, whatever they write. */
Cells kiln_even_cells(const NestRun *run, uint64_t most);

/* The same, if they write apart; a scan must have been surveyed. The count is 1 if the nest must stay in one piece.
 * Writes that are merged may meet each other. The main stage is left with the whole nest's footprint. */
kiln_status kiln_find_cells(NestRun *run, uint64_t most, Cells *cells);

#endif
