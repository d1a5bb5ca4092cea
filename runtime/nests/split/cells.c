/* Independent iterations never read each other's results, so only writes need comparing. Those that may meet, as
 * scattered stores do, would be lost or torn when the copies came together, unless they can be merged. */
#include "nests/split/cells.h"

#include "geometry/overlap.h"
#include "nests/split/merges.h"
#include "nests/stages.h"

#include <stdlib.h>

enum { MOST_COMPARISONS = 1 << 20 };

typedef struct {
    Span hull;
    Lattice lattice;
    uint64_t cell;
    unsigned merge_flags;
} Write;

typedef VECTOR(Write) Writes;

static uint64_t cell_start(Cells cells, uint64_t cell) {
    uint64_t units = divide_up(slice_size(cells.range), cells.unit);
    uint64_t before = (uint64_t)((unsigned __int128)units * cell / cells.count);
    return min_u64(cells.range.first + before * cells.unit, cells.range.end);
}

Slice kiln_cell_slice(Cells cells, uint64_t first, uint64_t end) {
    return (Slice){cell_start(cells, first), cell_start(cells, end)};
}

bool kiln_has_bounded_writes(const Stage *stage) {
    const Footprint *footprint = &stage->footprint;
    for (int i = 0; stage->is_known && i < footprint->access_count; i++)
        if ((footprint->accesses[i].flags & KILN_RT_WRITE) && footprint->resolved[i].bounds != BOUNDED)
            return false;
    return stage->is_known;
}

/* False if some have no bounds. */
static bool list_writes(const Stage *stage, uint64_t cell, Writes *writes) {
    const Footprint *footprint = &stage->footprint;
    for (size_t i = 0; i < footprint->pieces.count; i++) {
        const Piece *piece = &footprint->pieces.at[i];
        if (piece_is_written(piece) && !(piece->flags & KILN_RT_HOST_ONLY))
            PUSH(*writes, (Write){piece->hull, kiln_piece_lattice(piece), cell, merge_flags_of(piece)});
    }
    return kiln_has_bounded_writes(stage);
}

/* Their hulls overlap, and it is hulls that are merged. */
static bool clash(const Write *a, const Write *b) {
    if (a->merge_flags || b->merge_flags)
        return a->merge_flags != b->merge_flags;
    return a->cell != b->cell && kiln_may_overlap(&a->lattice, &b->lattice);
}

/* Every cell of a histogram lists the same bins, which would make for many comparisons. */
static void join_merged(Writes *writes) {
    size_t last = 0;
    for (size_t i = 1; i < writes->count; i++) {
        Write *kept = &writes->at[last], *next = &writes->at[i];
        if (kept->merge_flags && kept->merge_flags == next->merge_flags && next->hull.begin < kept->hull.end)
            kept->hull = span_hull(kept->hull, next->hull);
        else
            writes->at[++last] = *next;
    }
    writes->count = last + 1;
}

static bool are_apart(Writes *writes) {
    if (writes->count == 0)
        return true;
    qsort(writes->at, writes->count, sizeof *writes->at, kiln_by_first_address);
    join_merged(writes);
    size_t comparisons_left = MOST_COMPARISONS + 16 * writes->count;
    const Write *end = writes->at + writes->count;
    for (const Write *a = writes->at; a < end; a++)
        for (const Write *b = a + 1; b < end && b->hull.begin < a->hull.end; b++)
            if (comparisons_left-- == 0 || clash(a, b))
                return false;
    return true;
}

static kiln_status write_apart(NestRun *run, Cells cells, bool *apart) {
    Writes writes = {0};
    kiln_status status = KILN_OK;
    *apart = true;
    for (uint64_t cell = 0; cell < cells.count && *apart && status == KILN_OK; cell++) {
        status = kiln_derive_stage(run, &run->main, kiln_cell_slice(cells, cell, cell + 1));
        /* If any meet, the first few mostly do. */
        *apart = status == KILN_OK && list_writes(&run->main, cell, &writes) && (cell != 2 || are_apart(&writes));
    }
    *apart = *apart && are_apart(&writes);
    free(writes.at);
    return status;
}

bool kiln_may_be_divided(const NestRun *run) {
    return !run->why && !run->doubt && !has_workspace(run->nest) && !kiln_prints(run->nest);
}

static Cells cells_of(const NestRun *run, uint64_t unit, uint64_t most) {
    return (Cells){{run->done, run->end}, unit, min_u64(divide_up(run->end - run->done, unit), most)};
}

Cells kiln_even_cells(const NestRun *run, uint64_t most) { return cells_of(run, inner_iterations(run), most); }

/* Parts of a grid's row or plane have boxes that span all of it. */
static kiln_status try_units(NestRun *run, uint64_t most, Cells *cells) {
    uint64_t row = (uint64_t)run->groups[0], plane = row * (uint64_t)run->groups[1];
    uint64_t units[] = {inner_iterations(run), row, plane};
    for (size_t i = 0; i < COUNT_OF(units) && cells->count == 1; i++) {
        if (i > 0 && units[i] <= units[i - 1])
            continue;
        Cells candidate = cells_of(run, units[i], most);
        bool apart = false;
        if (candidate.count > 1)
            TRY(write_apart(run, candidate, &apart));
        if (apart)
            *cells = candidate;
    }
    return KILN_OK;
}

kiln_status kiln_find_cells(NestRun *run, uint64_t most, Cells *cells) {
    *cells = kiln_even_cells(run, 1);
    if (run->scan)
        kiln_swap_scan_total(run);
    kiln_status status = try_units(run, most, cells);
    if (status == KILN_OK && !is_whole(run, run->main.slice))
        status = kiln_derive_stage(run, &run->main, whole_nest(run));
    if (run->scan)
        kiln_swap_scan_total(run);
    return status;
}
