/* Compares what a nest may read of kept ranges with the witness's copy, which the end of each call brings up to date.
 */
#include "checks/kept.h"

#include "checks/naming.h"
#include "memory/registry.h"
#include "memory/witness.h"

#include <inttypes.h>
#include <stdio.h>

static _Thread_local struct {
    Spans touched, written;
} call;

static void add_piece(Spans *set, const Piece *piece) {
    Spans spans = {0};
    kiln_piece_push_spans(piece, &spans);
    kiln_spans_tidy(&spans);
    kiln_spans_add_all(set, &spans, EVERYWHERE);
    kiln_spans_free(&spans);
}

/* The first byte of it that has changed unseen, or 0. Where it is not sure to touch a byte, another thread may be
 * writing that, and be about to say so. */
static Address watch_piece(const Piece *piece, bool is_async) {
    MirrorRun kept = kiln_kept_mirrors(piece->hull);
    bool is_private = !is_async || (piece->shape && kiln_piece_moves_by_runs(piece));
    for (size_t i = 0; i < kept.count; i++)
        is_private &= kiln_watch_range(kept.at[i]->span, is_async ? NULL : &call);
    if (kept.count == 0 || !(is_private || piece_moves_exactly(piece)))
        return 0;
    add_piece(&call.touched, piece);
    if (piece_is_written(piece) && piece->shape && kiln_piece_moves_by_runs(piece))
        add_piece(&call.written, piece);
    return (piece->flags & KILN_RT_READ) || !piece->exact ? kiln_first_unseen_change(piece) : 0;
}

static kiln_status complain(const char *element) {
    return FAIL(KILN_ERROR_RANGE,
                "%s is kept, and the host has changed it without kiln_changed, so a device may still hold the old "
                "value; call kiln_changed on what the host writes",
                element);
}

static kiln_status check_access(const kiln_rt_nest *nest, const Footprint *footprint, int access, bool is_async) {
    const Resolved *resolved = &footprint->resolved[access];
    for (size_t i = resolved->first; i < resolved->first + resolved->count; i++) {
        const Piece *piece = &footprint->pieces.at[i];
        Address changed = watch_piece(piece, is_async);
        char element[ELEMENT_TEXT];
        if (changed) {
            kiln_name_element(element, nest, footprint, access, piece, changed);
            return complain(element);
        }
    }
    return KILN_OK;
}

/* Stored pointers may lead into any kept range. */
static kiln_status check_all_ranges(void) {
    MirrorRun kept = kiln_kept_mirrors(EVERYWHERE);
    for (size_t i = 0; i < kept.count; i++) {
        Span span = kept.at[i]->span;
        Address changed = watch_piece(&(Piece){.hull = span, .flags = KILN_RT_READ}, false);
        char element[ELEMENT_TEXT];
        if (changed) {
            snprintf(element, sizeof element, "byte %" PRIu64 " of the %" PRIu64 " at 0x%" PRIx64, changed - span.begin,
                     span_size(span), span.begin);
            return complain(element);
        }
    }
    return KILN_OK;
}

static kiln_status check_footprint(const kiln_rt_nest *nest, const Footprint *footprint, bool is_async) {
    bool roams = false;
    for (int i = 0; i < footprint->access_count; i++) {
        TRY(check_access(nest, footprint, i, is_async));
        roams |= footprint->resolved[i].bounds == ANYWHERE;
    }
    return roams && !is_async ? check_all_ranges() : KILN_OK;
}

kiln_status kiln_check_kept(const NestRun *run, bool is_async) {
    if (!kiln_anything_is_kept() || run->shape.iterations <= 0)
        return KILN_OK;
    const kiln_rt_kernel *first = run->nest->survey ? run->nest->survey : &run->nest->kernel;
    Footprint footprint;
    bool is_known = kiln_derive(&footprint, &first->footprint, run->args, run->shape.outer_iterations);
    kiln_status status = is_known ? kiln_resolve(&footprint) : KILN_OK;
    kiln_enter_kept(false);
    if (is_known && status == KILN_OK)
        status = check_footprint(run->nest, &footprint, is_async);
    kiln_leave_kept();
    kiln_free_footprint(&footprint);
    return status;
}

void kiln_remember_checked(void) {
    if (!call.touched.at)
        return;
    kiln_enter_kept(false); /* no download is under way meanwhile */
    kiln_witness(&call.touched);
    kiln_witness_results(&call.written);
    kiln_leave_kept();
    kiln_spans_free(&call.touched);
    kiln_spans_free(&call.written);
}

kiln_status kiln_check_fetch(Span span) {
    Address changed = atomic_load(&kiln_has_witnesses) ? kiln_first_changed_result(span) : 0;
    const Mirror *kept = changed ? kiln_kept_holder((Span){changed, changed + 1}) : NULL;
    if (!kept)
        return KILN_OK;
    return FAIL(KILN_ERROR_RANGE,
                "the host has changed byte %" PRIu64 " of this kept range without kiln_changed, and fetching may put "
                "a kernel's earlier result over it; call kiln_changed on what the host writes",
                changed - kept->span.begin);
}
