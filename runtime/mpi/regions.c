/* Finds what each cell writes, and hashes all about it that must be the same on every rank. */
#include "mpi/division.h"

#include "base/host_memory.h"
#include "memory/residency.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOW_WORDS = 8192 };

static void mix(Division *division, uint64_t word) { division->hash = hash_in(division->hash, word); }

static void mix_contents(Division *division, Span span) {
    uint64_t *window = kiln_zeroed(min_u64(divide_up(span_size(span), sizeof *window), WINDOW_WORDS), sizeof *window);
    for (Address at = span.begin; at < span.end; at += WINDOW_WORDS * sizeof *window) {
        Span part = {at, min_u64(span.end, at + WINDOW_WORDS * sizeof *window)};
        kiln_read_carefully(window, part);
        for (size_t i = 0; i < divide_up(span_size(part), sizeof *window); i++)
            mix(division, window[i]);
    }
    free(window);
}

static bool is_sent(const Piece *piece) { return piece_is_written(piece) && !(piece->flags & KILN_RT_HOST_ONLY); }

static kiln_status add_region(Division *division, int cell, const Piece *piece) {
    Region region = {cell, piece->hull, kiln_piece_lattice(piece), piece->exact};
    PUSH(division->regions, region);
    uint64_t words[] = {
        (uint64_t)cell,         region.is_exact,    region.hull.begin - piece->pointer,
        span_size(region.hull), region.lattice.run, (uint64_t)region.lattice.origin - region.hull.begin};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        mix(division, words[i]);
    for (int k = 0; k < region.lattice.repeat_count; k++) {
        mix(division, region.lattice.repeats[k].stride);
        mix(division, region.lattice.repeats[k].count);
    }
    if (region.is_exact)
        return KILN_OK;
    TRY(kiln_host_touches(ONLY(region.hull), HOST_FETCHES));
    mix_contents(division, region.hull);
    return KILN_OK;
}

static char *prefix_of(const Division *division, int cell) {
    return division->prefixes + (size_t)cell * division->run->survey.kernel->state_size;
}

kiln_status kiln_enter_cell(Division *division, int cell) {
    NestRun *run = division->run;
    Slice slice = kiln_cell_slice(division->cells, (uint64_t)cell, (uint64_t)cell + 1);
    run->share = &division->share;
    run->done = slice.first;
    run->end = slice.end;
    division->share.has_state = false;
    if (run->nest->device_args_size)
        memcpy(division->share.args, run->args, run->nest->device_args_size);
    if (!division->scan)
        return KILN_OK;
    memcpy(division->share.scanned, prefix_of(division, cell), run->survey.kernel->state_size);
    run->scan = NULL;
    return kiln_seek_scan(run, division->scan, slice);
}

void kiln_leave_cell(Division *division) {
    NestRun *run = division->run;
    run->share = NULL;
    run->done = 0;
    run->end = whole_nest(run).end;
    if (!division->scan)
        return;
    free(run->scan);
    run->scan = division->scan;
    memcpy(run->args + run->survey.kernel->state_offset, prefix_of(division, 0), run->survey.kernel->state_size);
}

static kiln_status list_cell(Division *division, int cell, bool *is_known) {
    NestRun *run = division->run;
    TRY(kiln_enter_cell(division, cell));
    if (division->scan)
        memcpy(division->share.scanned, prefix_of(division, cell + 1), run->survey.kernel->state_size);
    TRY(kiln_derive_stage(run, &run->main, (Slice){run->done, run->end}));
    *is_known &= kiln_has_bounded_writes(&run->main);
    const Pieces *pieces = &run->main.footprint.pieces;
    for (size_t i = 0; i < pieces->count; i++)
        if (is_sent(&pieces->at[i]) && !(piece_is_merged(&pieces->at[i]) && division->merges.count))
            TRY(add_region(division, cell, &pieces->at[i]));
    return KILN_OK;
}

/* They come in the order of the accesses, which unlike that of their addresses is the same on all ranks. */
static bool list_merges(Division *division) {
    bool is_possible = kiln_list_merges(&division->run->main.footprint.pieces, &division->merges);
    for (size_t i = 0; i < division->merges.count; i++) {
        const Merge *merge = &division->merges.at[i];
        mix(division, merge->span.begin - merge->pointer);
        mix(division, span_size(merge->span));
    }
    return is_possible;
}

kiln_status kiln_list_regions(Division *division) {
    bool is_known = division->cells.count == 1 || list_merges(division);
    mix(division, division->cells.unit);
    mix(division, division->cells.count);
    for (int cell = 0; (uint64_t)cell < division->cells.count; cell++) {
        kiln_status status = list_cell(division, cell, &is_known);
        kiln_leave_cell(division);
        TRY(status);
    }
    division->hash = is_known ? division->hash | 1 : 0;
    return KILN_OK;
}
