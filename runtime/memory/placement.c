/* Sorts a kernel's pieces by mirror and by how sure each access is, then moves only what is missing. */
#include "memory/placement.h"

#include "base/host_memory.h"
#include "base/stats.h"
#include "memory/residency.h"

#include <stdlib.h>

static Use *use_of(Placement *placement, Mirror *mirror) {
    if (mirror->use_index >= placement->uses.count || placement->uses.at[mirror->use_index].mirror != mirror) {
        mirror->use_index = placement->uses.count;
        PUSH(placement->uses, (Use){.mirror = mirror});
    }
    return &placement->uses.at[mirror->use_index];
}

static Mirror *mirror_at(const Placement *placement, Address address) {
    return kiln_cluster_at(&placement->housing, address)->mirror;
}

/* A lattice spares the shadow, unless the bytes are accounted for already. */
static bool is_best_as_lattice(const Mirror *mirror, const Piece *piece) {
    Lattice lattice = kiln_piece_lattice(piece);
    return piece->exact && !kiln_spans_hold(&mirror->dirty, piece->hull) &&
           !kiln_spans_hold(&mirror->shadowed, piece->hull) && kiln_mirror_takes_lattice(mirror, &lattice);
}

static void add_piece(Use *use, const Piece *piece) {
    bool every_byte = piece_moves_exactly(piece), reads = piece->flags & KILN_RT_READ;
    if (reads || !every_byte)
        kiln_piece_push_spans(piece, &use->needed);
    if (every_byte)
        kiln_piece_push_spans(piece, &use->certain);
    if (!piece_is_written(piece))
        return;
    kiln_piece_push_spans(piece, &use->written);
    if (every_byte)
        kiln_piece_push_spans(piece, &use->all_written);
    else if (is_best_as_lattice(use->mirror, piece))
        PUSH(use->strided, piece);
    else
        kiln_piece_push_spans(piece, &use->some_written);
}

static void tidy_use(Use *use) {
    kiln_spans_tidy(&use->needed);
    kiln_spans_tidy(&use->certain);
    kiln_spans_tidy(&use->all_written);
    kiln_spans_tidy(&use->some_written);
    kiln_spans_tidy(&use->written);
    kiln_spans_remove_all(&use->some_written, &use->all_written);
}

/* ---- Uploading ---- */

/* The shadow must equal the device's bytes. Where another thread may have changed the host's since they were uploaded,
 * they are dropped here, and go up again from the shadow. */
static kiln_status take_shadow(Mirror *mirror, const Spans *where) {
    if (where->count == 0)
        return KILN_OK;
    TRY(kiln_mirror_make_shadow(mirror));
    TRY(kiln_mirrors_save(&mirror, 1, where));
    Spans doubtful = kiln_spans_without(where, &mirror->stable);
    kiln_mirror_forget(mirror, &doubtful);
    kiln_spans_free(&doubtful);
    double started = kiln_clock();
    for (SpanWalk walk = walk_spans(where, EVERYWHERE); next_span(&walk);)
        kiln_read_carefully(mirror_shadow_at(mirror, walk.span.begin), walk.span);
    kiln_stats.totals.upload_ms += kiln_clock() - started;
    return KILN_OK;
}

static void list_upload(Transfers *transfers, const Mirror *mirror, Span span, const char *from, bool careful) {
    PUSH(*transfers, (Transfer){mirror->buffer.block, span.begin + mirror_shift(mirror), span_at(from, span_size(span)),
                                careful, NULL});
    kiln_stats.totals.up_bytes += (long long)span_size(span);
}

static void list_uploads(const Use *use, const Spans *newly_shadowed, Transfers *transfers) {
    const Mirror *mirror = use->mirror;
    Spans from_shadow = kiln_spans_without(newly_shadowed, &mirror->valid),
          from_host = kiln_spans_without(&use->needed, &mirror->valid);
    kiln_spans_remove_all(&from_host, newly_shadowed);
    for (SpanWalk walk = walk_spans(&from_shadow, EVERYWHERE); next_span(&walk);)
        list_upload(transfers, mirror, walk.span, mirror_shadow_at(mirror, walk.span.begin), false);
    for (SpanWalk walk = walk_spans(&from_host, EVERYWHERE); next_span(&walk);)
        list_upload(transfers, mirror, walk.span, pointer_to(walk.span.begin),
                    !kiln_spans_hold(&use->certain, walk.span));
    kiln_spans_free(&from_shadow);
    kiln_spans_free(&from_host);
}

/* Bytes that are about to be written stay out of `stable` until they have been. */
static void note_uploaded(const Use *use, const Spans *newly_shadowed) {
    Mirror *mirror = use->mirror;
    kiln_spans_add_all(&mirror->valid, &use->needed, EVERYWHERE);
    kiln_spans_add_all(&mirror->shadowed, newly_shadowed, EVERYWHERE);
    for (SpanWalk walk = walk_spans(&use->needed, EVERYWHERE); next_span(&walk);)
        kiln_spans_add_all(&mirror->stable, &use->certain, walk.span);
}

static kiln_status prepare_use(const Use *use, Spans *newly_shadowed, Transfers *transfers) {
    if (use->mirror->kept)
        kiln_note_kept_cached();
    Spans touched = {0};
    kiln_spans_add_all(&touched, &use->needed, EVERYWHERE);
    kiln_spans_add_all(&touched, &use->written, EVERYWHERE);
    kiln_status status = kiln_give_way_to(use->mirror, &touched, &use->written);
    kiln_spans_free(&touched);
    if (status != KILN_OK || use->mirror->imported)
        return status;
    *newly_shadowed = kiln_spans_without(&use->some_written, &use->mirror->dirty);
    kiln_spans_remove_all(newly_shadowed, &use->mirror->shadowed);
    TRY(take_shadow(use->mirror, newly_shadowed));
    list_uploads(use, newly_shadowed, transfers);
    return KILN_OK;
}

static kiln_status upload(const Placement *placement) {
    size_t count = placement->uses.count;
    Spans *newly_shadowed = kiln_zeroed(count, sizeof *newly_shadowed);
    Transfers transfers = {0};
    kiln_status status = KILN_OK;
    for (size_t i = 0; i < count && status == KILN_OK; i++)
        status = prepare_use(&placement->uses.at[i], &newly_shadowed[i], &transfers);
    if (status == KILN_OK)
        status = kiln_upload(placement->housing.device, transfers.at, transfers.count);
    for (size_t i = 0; i < count; i++) {
        if (status == KILN_OK && !placement->uses.at[i].mirror->imported)
            note_uploaded(&placement->uses.at[i], &newly_shadowed[i]);
        kiln_spans_free(&newly_shadowed[i]);
    }
    free(newly_shadowed);
    free(transfers.at);
    return status;
}

/* ---- Undoing ---- */

/* Only results that the host does not have yet are at risk. Without room for a copy, the host gets them now. */
static kiln_status back_up(Device *device, Use *use) {
    Span hull = spans_hull(&use->written);
    if (!kiln_mirror_has_unsaved(use->mirror, hull))
        return KILN_OK;
    if (kiln_allocate(device, span_size(hull), &use->backup) != KILN_OK)
        return kiln_mirrors_save(&use->mirror, 1, ONLY(hull));
    return device->ops->copy(device, use->backup, mirror_part(use->mirror, hull));
}

bool kiln_host_has_inputs(const Placement *placement) {
    for (size_t k = 0; k < placement->uses.count; k++) {
        const Use *use = &placement->uses.at[k];
        if (kiln_mirror_has_unsaved(use->mirror, EVERYWHERE))
            return false;
        for (size_t i = 0; use->mirror->imported && i < placement->pieces.count; i++)
            if ((placement->pieces.at[i].flags & KILN_RT_READ) &&
                kiln_spans_overlap(&use->written, placement->pieces.at[i].hull))
                return false;
    }
    return true;
}

kiln_status kiln_undo_placement(Placement *placement) {
    Device *device = placement->housing.device;
    for (size_t i = 0; i < placement->uses.count; i++) {
        const Use *use = &placement->uses.at[i];
        if (use->backup.block)
            TRY(device->ops->copy(device, mirror_part(use->mirror, spans_hull(&use->written)), use->backup));
        else
            kiln_mirror_forget(use->mirror, &use->written);
    }
    return KILN_OK;
}

/* ---- The whole ---- */

static void list_ranges(Placement *placement) {
    for (size_t i = 0; i < placement->pieces.count; i++) {
        Span hull = placement->pieces.at[i].hull;
        if (placement->pieces.at[i].flags & KILN_RT_LOOKED_UP)
            PUSH(placement->ranges,
                 (kiln_rt_range){hull.begin, hull.end, mirror_shift(mirror_at(placement, hull.begin))});
    }
    kiln_rt_range *ranges = placement->ranges.at;
    size_t count = placement->ranges.count, last = 0;
    if (count < 2)
        return;
    qsort(ranges, count, sizeof *ranges, kiln_by_first_address);
    for (size_t i = 1; i < count; i++) {
        if (ranges[i].begin <= ranges[last].end && ranges[i].shift == ranges[last].shift)
            ranges[last].end = max_u64(ranges[last].end, ranges[i].end);
        else
            ranges[++last] = ranges[i];
    }
    placement->ranges.count = last + 1;
}

static void select_pieces(Placement *placement, const Pieces *pieces, int base_count) {
    placement->base_hulls = kiln_zeroed((size_t)base_count, sizeof *placement->base_hulls);
    for (size_t i = 0; i < pieces->count; i++) {
        const Piece *piece = &pieces->at[i];
        if (span_is_empty(piece->hull) || (piece->flags & KILN_RT_HOST_ONLY))
            continue;
        PUSH(placement->pieces, *piece);
        if (piece->base >= 0)
            placement->base_hulls[piece->base] = span_hull(placement->base_hulls[piece->base], piece->hull);
    }
}

Demand kiln_demand_of(const Pieces *pieces, int base_count) {
    Placement placement = {0};
    select_pieces(&placement, pieces, base_count);
    Demand demand = kiln_measure_housing(&placement.pieces, placement.base_hulls, base_count);
    free(placement.base_hulls);
    free(placement.pieces.at);
    return demand;
}

kiln_status kiln_place(Placement *placement, Housing housing, const Pieces *pieces, int base_count) {
    *placement = (Placement){.housing = housing};
    select_pieces(placement, pieces, base_count);
    TRY(kiln_house(&placement->housing, &placement->pieces, placement->base_hulls, base_count));
    for (size_t i = 0; i < placement->pieces.count; i++) {
        const Piece *piece = &placement->pieces.at[i];
        add_piece(use_of(placement, mirror_at(placement, piece->hull.begin)), piece);
    }
    for (size_t i = 0; i < placement->uses.count; i++)
        tidy_use(&placement->uses.at[i]);
    list_ranges(placement);
    TRY(upload(placement));
    for (size_t i = 0; housing.guarded && i < placement->uses.count; i++)
        TRY(back_up(housing.device, &placement->uses.at[i]));
    kiln_note_memory(housing.device);
    return KILN_OK;
}

void kiln_hold_placement(const Placement *placement) {
    for (size_t i = 0; i < placement->uses.count; i++)
        if (placement->uses.at[i].mirror->kept)
            kiln_hold(placement->uses.at[i].mirror);
}

Address kiln_base_shift(const Placement *placement, int base) {
    if (base < 0 || span_is_empty(placement->base_hulls[base]))
        return 0;
    return mirror_shift(mirror_at(placement, placement->base_hulls[base].begin));
}

static void commit(const Use *use) {
    Mirror *mirror = use->mirror;
    mirror->host_reads = 0;
    if (mirror->imported) {
        kiln_spans_add(&mirror->dirty, spans_hull(&use->written));
        return;
    }
    kiln_mirror_wrote_all(mirror, &use->all_written);
    kiln_mirror_wrote_some(mirror, &use->some_written);
    for (size_t i = 0; i < use->strided.count; i++) {
        Lattice lattice = kiln_piece_lattice(use->strided.at[i]);
        kiln_mirror_wrote_lattice(mirror, &lattice, use->strided.at[i]->hull);
    }
}

void kiln_commit_placement(Placement *placement) {
    for (size_t i = 0; i < placement->uses.count; i++)
        commit(&placement->uses.at[i]);
}

static kiln_status empty_fringe(Mirror *kept) {
    Span sides[] = {{0, kept->span.begin}, {kept->span.end, ADDRESS_END}};
    Spans fringe = {sides, COUNT_OF(sides), COUNT_OF(sides)};
    kiln_status status = kiln_mirrors_save(&kept, 1, &fringe);
    kiln_mirror_forget(kept, &fringe);
    return status;
}

kiln_status kiln_end_placement(Placement *placement) {
    kiln_status status = KILN_OK;
    for (size_t i = 0; i < placement->uses.count; i++) {
        Use *use = &placement->uses.at[i];
        if (use->mirror->kept) {
            status = first_failure(status, empty_fringe(use->mirror));
            kiln_let_go(use->mirror);
        }
        placement->housing.device->ops->release(placement->housing.device, &use->backup);
        free(use->needed.at);
        free(use->certain.at);
        free(use->all_written.at);
        free(use->some_written.at);
        free(use->strided.at);
        free(use->written.at);
    }
    free(placement->uses.at);
    free(placement->ranges.at);
    free(placement->base_hulls);
    free(placement->pieces.at);
    free(placement->housing.clusters.at);
    return status;
}
