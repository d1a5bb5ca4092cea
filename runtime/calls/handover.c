/* Saves the results that the program may look at, and drops the copies that it may change. */
#include "calls/handover.h"

#include "calls/queue.h"
#include "memory/residency.h"
#include "memory/scan_cache.h"

static Spans all_but(const Spans *set) { return kiln_spans_without(ONLY(EVERYWHERE), set); }

/* An import must not outlive its memory, which the program may free once it has waited for the call. */
static kiln_status drop_copies(const Spans *unwanted, const Spans *unstable) {
    Span rest = EVERYWHERE;
    for (MirrorRun run; (run = kiln_own_mirrors(rest)).count;) {
        Mirror *mirror = run.at[0];
        rest.begin = mirror->span.end;
        if (mirror->imported)
            TRY(kiln_mirrors_save(&mirror, 1, ONLY(EVERYWHERE)));
        kiln_mirror_forget(mirror, unwanted);
        kiln_spans_remove_all(&mirror->stable, unstable);
        if (mirror->imported || mirror->valid.count == 0)
            kiln_remove_own_mirrors(mirror->span);
    }
    return KILN_OK;
}

static kiln_status leave_on_device(const Handover *handover) {
    Spans wanted_by_host = all_but(&handover->results), unwanted = all_but(&handover->copies);
    Spans unstable = all_but(&handover->stable);
    MirrorRun run = kiln_own_mirrors(EVERYWHERE);
    kiln_status status = kiln_mirrors_save(run.at, run.count, &wanted_by_host);
    if (status == KILN_OK)
        status = drop_copies(&unwanted, &unstable);
    kiln_spans_free(&wanted_by_host);
    kiln_spans_free(&unwanted);
    kiln_spans_free(&unstable);
    kiln_forget_own_scans();
    return first_failure(status, kiln_settle_kept());
}

kiln_status kiln_hand_over(void) {
    if (!kiln_has_own_mirrors())
        return kiln_end_residency();
    Handover handover = kiln_plan_handover(kiln_thread.lane);
    kiln_status status = handover.copies.count ? leave_on_device(&handover) : kiln_end_residency();
    kiln_spans_free(&handover.copies);
    kiln_spans_free(&handover.stable);
    kiln_spans_free(&handover.results);
    return status;
}
