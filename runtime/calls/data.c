/* kiln_keep and its family. A kept range reaches a device when a kernel first needs it. */
#include "base/stats.h"
#include "calls/process.h"
#include "calls/report.h"
#include "calls/trace.h"
#include "calls/turns.h"
#include "checks/kept.h"
#include "memory/residency.h"
#include "memory/witness.h"

#include <inttypes.h>

typedef kiln_status DataFunction(Span span);

/* Empty ranges hold nothing, but a program that keeps one will release it too. Guarded by the lock on kept ranges. */
static VECTOR(Address) empty_ranges;

static bool forget_empty_range(Address address) {
    for (size_t i = 0; i < empty_ranges.count; i++)
        if (empty_ranges.at[i] == address) {
            SPLICE(empty_ranges, i, 1, 0);
            return true;
        }
    return false;
}

static kiln_status keep(Span span) {
    if (span_is_empty(span)) {
        if (span.begin)
            PUSH(empty_ranges, span.begin);
        return KILN_OK;
    }
    if (span.begin == 0 || span.end == ADDRESS_END)
        return FAIL(KILN_ERROR_RANGE, "kiln_keep was given %s; pass an array and its size in bytes",
                    span.begin ? "a size that no array has" : "a null pointer");
    MirrorRun others = kiln_kept_mirrors(span);
    if (others.count)
        return FAIL(KILN_ERROR_RANGE,
                    "cannot keep the %" PRIu64 " bytes at 0x%" PRIx64 ": this overlaps the kept range of %" PRIu64
                    " bytes at 0x%" PRIx64 "; release that first, or keep one range over both",
                    span_size(span), span.begin, span_size(others.at[0]->span), others.at[0]->span.begin);
    Mirror *mirror = kiln_zeroed(1, sizeof *mirror);
    *mirror = (Mirror){.span = span, .kept = true};
    kiln_add_kept_mirror(mirror);
    return KILN_OK;
}

static kiln_status hand_to_host(Span span, HostAccess access) {
    TRY(kiln_host_touches(ONLY(span), access));
    if (atomic_load(&kiln_has_witnesses))
        kiln_witness(ONLY(span));
    return KILN_OK;
}

static kiln_status fetch(Span span) {
    kiln_status status = kiln_check_fetch(span);
    return first_failure(hand_to_host(span, HOST_FETCHES), status);
}

static kiln_status changed(Span span) { return hand_to_host(span, HOST_OVERWRITES); }

static kiln_status stop_keeping(Span byte, bool fetches) {
    const Mirror *mirror = kiln_kept_holder(byte);
    if (byte.begin == 0 || (!(mirror && mirror->span.begin == byte.begin) && forget_empty_range(byte.begin)))
        return KILN_OK;
    if (!mirror)
        return FAIL(KILN_ERROR_RANGE,
                    "no kept range holds 0x%" PRIx64 ", so there is nothing to %s; pass a pointer that was "
                    "given to kiln_keep, once",
                    byte.begin, fetches ? "release" : "discard");
    Span span = mirror->span;
    kiln_status status = fetches ? fetch(span) : KILN_OK;
    status = first_failure(status, kiln_host_touches(ONLY(span), HOST_OVERWRITES));
    if (atomic_load(&kiln_has_witnesses))
        kiln_unwatch_range(span);
    kiln_remove_kept_mirrors(span);
    return status;
}

static kiln_status release(Span byte) { return stop_keeping(byte, true); }
static kiln_status discard(Span byte) { return stop_keeping(byte, false); }

/* Releasing concerns the whole range, whichever byte names it. */
static kiln_status take_turn(DataFunction *function, Span span) {
    if (function == release || function == discard) {
        kiln_enter_kept(true);
        const Mirror *mirror = kiln_kept_holder(span);
        span = mirror ? mirror->span : span;
        kiln_leave_kept();
    }
    return kiln_take_turn_at(span, function != fetch);
}

static kiln_status run(DataFunction *function, const char *name, Span span, Site site) {
    kiln_start_runtime();
    if (kiln_must_take_turns() && !(top_frame() && top_frame()->calls))
        TRY(kiln_report(take_turn(function, span), site));
    Stats of_enclosing_call = kiln_stats;
    kiln_begin_stats();
    kiln_enter_kept(true);
    kiln_status status = function(span);
    kiln_leave_kept();
    kiln_end_data_stats(name, site);
    kiln_stats = of_enclosing_call;
    return kiln_report(status, site);
}

kiln_status kiln_keep_at(const void *pointer, size_t bytes, const char *file, int line) {
    return run(keep, "keep", span_at(pointer, bytes), (Site){file, line});
}

kiln_status kiln_fetch_at(void *pointer, size_t bytes, const char *file, int line) {
    return run(fetch, "fetch", span_at(pointer, bytes), (Site){file, line});
}

kiln_status kiln_changed_at(const void *pointer, size_t bytes, const char *file, int line) {
    return run(changed, "changed", span_at(pointer, bytes), (Site){file, line});
}

kiln_status kiln_release_at(const void *pointer, const char *file, int line) {
    return run(release, "release", span_at(pointer, 1), (Site){file, line});
}

kiln_status kiln_discard_at(const void *pointer, const char *file, int line) {
    return run(discard, "discard", span_at(pointer, 1), (Site){file, line});
}

/* For calls through pointers, and from other languages. */
kiln_status(kiln_keep)(const void *pointer, size_t bytes) { return kiln_keep_at(pointer, bytes, NULL, 0); }
kiln_status(kiln_fetch)(void *pointer, size_t bytes) { return kiln_fetch_at(pointer, bytes, NULL, 0); }
kiln_status(kiln_changed)(const void *pointer, size_t bytes) { return kiln_changed_at(pointer, bytes, NULL, 0); }
kiln_status(kiln_release)(const void *pointer) { return kiln_release_at(pointer, NULL, 0); }
kiln_status(kiln_discard)(const void *pointer) { return kiln_discard_at(pointer, NULL, 0); }
