/* Finds the mirrors that an access meets, saves what they hold and drops what goes stale. */
#include "memory/residency.h"

#include "memory/scan_cache.h"
#include "memory/witness.h"

#include <stdlib.h>

enum {
    READS_BEFORE_WHOLE_FETCH = 16, /* a host loop over an array must not wait for the device at each element */
    MOST_FRAGMENTS = 1 << 14       /* nor may its stores cut a mirror's sets to pieces */
};

/* The kept bytes that this call has written elsewhere than in their kept mirror. */
static _Thread_local struct {
    Spans where;
    uint64_t cached_by_others;
} bypassed;

/* Ranges were kept but nothing of them was cached, so this call's writes to them went unnoted. */
static _Thread_local bool wrote_unwatched;

bool kiln_holds_copies(void) {
    if (kiln_anything_is_kept() && kiln_kept_was_ever_cached())
        return true;
    if (kiln_anything_is_kept())
        wrote_unwatched = kiln_needs_clearing_up = true;
    return kiln_has_own_mirrors() || kiln_has_own_scans();
}

static kiln_status read_ahead(MirrorRun run, const Spans *where) {
    for (size_t i = 0; i < run.count; i++) {
        Mirror *mirror = run.at[i];
        if (kiln_mirror_has_unsaved(mirror, spans_hull(where)) && ++mirror->host_reads >= READS_BEFORE_WHOLE_FETCH)
            TRY(kiln_mirrors_save(&mirror, 1, ONLY(EVERYWHERE)));
    }
    return KILN_OK;
}

static kiln_status make_stale(Mirror *mirror, const Spans *where) {
    if (mirror->imported) /* queued kernels must not see the new bytes */
        return kiln_spans_overlap(where, mirror->span) ? kiln_finish(mirror->device) : KILN_OK;
    size_t fragments = mirror->valid.count;
    kiln_mirror_forget(mirror, where);
    if (mirror->valid.count <= max_u64(fragments, MOST_FRAGMENTS))
        return KILN_OK;
    TRY(kiln_mirrors_save(&mirror, 1, ONLY(EVERYWHERE)));
    kiln_mirror_forget(mirror, ONLY(EVERYWHERE));
    return KILN_OK;
}

static kiln_status apply(MirrorRun run, const Spans *where, HostAccess access) {
    if (access == HOST_READS || access == HOST_WRITES)
        TRY(read_ahead(run, where));
    if (access != HOST_OVERWRITES)
        TRY(kiln_mirrors_save(run.at, run.count, where));
    if (access == HOST_WRITES || access == HOST_OVERWRITES)
        for (size_t i = 0; i < run.count; i++)
            TRY(make_stale(run.at[i], where));
    return KILN_OK;
}

/* With none left, host statements go at full speed again. An import must not outlive memory that is being given up. */
static kiln_status remove_useless_mirrors(Span span, HostAccess access) {
    for (MirrorRun run; (run = kiln_own_mirrors(span)).count;) {
        Mirror *mirror = run.at[0];
        span.begin = mirror->span.end;
        if (mirror->imported ? access == HOST_OVERWRITES : mirror->valid.count == 0) {
            TRY(kiln_mirrors_save(&mirror, 1, ONLY(EVERYWHERE)));
            kiln_remove_own_mirrors(mirror->span);
        }
    }
    return KILN_OK;
}

static void note_bypass(const Spans *written) {
    MirrorRun run = kiln_kept_mirrors(spans_hull(written));
    if (run.count && bypassed.where.count == 0) {
        bypassed.cached_by_others = kiln_kept_cached_by_others();
        kiln_needs_clearing_up = true;
    }
    for (size_t i = 0; i < run.count; i++)
        if (kiln_spans_overlap(written, run.at[i]->span))
            kiln_spans_add(&bypassed.where, span_common(spans_hull(written), run.at[i]->span));
}

static kiln_status touch(const Spans *where, HostAccess access) {
    Span hull = spans_hull(where);
    TRY(apply(kiln_own_mirrors(hull), where, access));
    TRY(apply(kiln_kept_mirrors(hull), where, access));
    if (access == HOST_FETCHES || access == HOST_READS)
        return KILN_OK;
    kiln_forget_scans(where);
    kiln_unwitness(where);
    if (access == HOST_WRITES)
        note_bypass(where);
    return remove_useless_mirrors(hull, access);
}

kiln_status kiln_host_touches(const Spans *where, HostAccess access) {
    if (where->count == 0 || !kiln_is_resident())
        return KILN_OK;
    kiln_enter_kept(false);
    kiln_status status = touch(where, access);
    kiln_leave_kept();
    return status;
}

kiln_status kiln_host_touches_pieces(const Pieces *pieces) {
    if (!kiln_is_resident())
        return KILN_OK;
    Spans read = {0}, written = {0};
    for (size_t i = 0; i < pieces->count; i++)
        kiln_piece_push_spans(&pieces->at[i], piece_is_written(&pieces->at[i]) ? &written : &read);
    kiln_spans_tidy(&read);
    kiln_spans_tidy(&written);
    kiln_spans_add_all(&read, &written, EVERYWHERE); /* one download for both */
    kiln_status status = kiln_host_touches(&read, HOST_READS);
    if (status == KILN_OK)
        status = kiln_host_touches(&written, HOST_WRITES);
    kiln_spans_free(&read);
    kiln_spans_free(&written);
    return status;
}

static kiln_status give_way(MirrorRun run, const Mirror *mirror, const Spans *touched, const Spans *written) {
    for (size_t i = 0; i < run.count; i++) {
        if (run.at[i] == mirror)
            continue;
        TRY(kiln_mirrors_save(&run.at[i], 1, touched));
        TRY(make_stale(run.at[i], written));
    }
    return KILN_OK;
}

kiln_status kiln_give_way_to(const Mirror *mirror, const Spans *touched, const Spans *written) {
    TRY(give_way(kiln_own_mirrors(spans_hull(touched)), mirror, touched, written));
    TRY(give_way(kiln_kept_mirrors(spans_hull(touched)), mirror, touched, written));
    kiln_forget_scans(written);
    kiln_unwitness(written);
    if (!mirror->kept) {
        note_bypass(written);
        return KILN_OK;
    }
    Spans in_fringe = {0};
    kiln_spans_add_all(&in_fringe, written, (Span){0, mirror->span.begin});
    note_bypass(&in_fringe);
    in_fringe.count = 0;
    kiln_spans_add_all(&in_fringe, written, (Span){mirror->span.end, ADDRESS_END});
    note_bypass(&in_fringe);
    kiln_spans_free(&in_fringe);
    return KILN_OK;
}

kiln_status kiln_settle_kept(void) {
    if (wrote_unwatched && kiln_kept_cached_by_others() != 0) {
        wrote_unwatched = false;
        kiln_spans_add(&bypassed.where, EVERYWHERE);
        bypassed.cached_by_others = 0;
    }
    if (bypassed.where.count == 0 || bypassed.cached_by_others == kiln_kept_cached_by_others())
        return KILN_OK;
    kiln_enter_kept(false);
    bypassed.cached_by_others = kiln_kept_cached_by_others();
    kiln_status status = apply(kiln_kept_mirrors(spans_hull(&bypassed.where)), &bypassed.where, HOST_WRITES);
    kiln_forget_scans(&bypassed.where);
    kiln_leave_kept();
    return status;
}

kiln_status kiln_end_residency(void) {
    wrote_unwatched = wrote_unwatched && kiln_kept_cached_by_others() != 0;
    if (!kiln_has_own_mirrors() && !kiln_has_own_scans() && !bypassed.where.at && !wrote_unwatched)
        return KILN_OK;
    MirrorRun run = kiln_own_mirrors(EVERYWHERE);
    kiln_status status = kiln_mirrors_save(run.at, run.count, ONLY(EVERYWHERE));
    kiln_remove_own_mirrors(EVERYWHERE);
    kiln_forget_own_scans();
    status = first_failure(status, kiln_settle_kept());
    wrote_unwatched = false;
    kiln_spans_free(&bypassed.where);
    return status;
}

/* ---- Estimates ---- */

static uint64_t bytes_held(MirrorRun run, Span span, const Device *device) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < run.count; i++) {
        const Mirror *mirror = run.at[i];
        if (device && mirror->device == device)
            bytes +=
                mirror->imported ? span_size(span_common(mirror->span, span)) : kiln_spans_size(&mirror->valid, span);
        else if (!device && !mirror->imported && kiln_mirror_has_unsaved(mirror, span))
            bytes += kiln_spans_size(&mirror->valid, span);
    }
    return bytes;
}

/* What this device lacks, or with none, what the host lacks. */
static uint64_t bytes_missing(const Pieces *pieces, const Device *device) {
    Spans touched = {0};
    for (size_t i = 0; i < pieces->count; i++)
        if (!(pieces->at[i].flags & KILN_RT_HOST_ONLY))
            PUSH(touched, pieces->at[i].hull);
    kiln_spans_tidy(&touched);
    uint64_t held = 0, all = kiln_spans_size(&touched, EVERYWHERE);
    kiln_enter_kept(false);
    for (SpanWalk walk = walk_spans(&touched, EVERYWHERE); next_span(&walk);)
        held += bytes_held(kiln_own_mirrors(walk.span), walk.span, device) +
                bytes_held(kiln_kept_mirrors(walk.span), walk.span, device);
    kiln_leave_kept();
    kiln_spans_free(&touched);
    return device ? all - min_u64(held, all) : held;
}

uint64_t kiln_bytes_to_upload(const Pieces *pieces, const Device *device) { return bytes_missing(pieces, device); }
uint64_t kiln_bytes_to_download(const Pieces *pieces) { return bytes_missing(pieces, NULL); }
