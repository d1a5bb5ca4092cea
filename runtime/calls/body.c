/* What the body of a compute function calls: to run its nests, and to keep its host statements right. */
#include "base/host_memory.h"
#include "base/stats.h"
#include "calls/report.h"
#include "memory/residency.h"
#include "nests/auto.h"
#include "nests/nest.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* While generated code measures or derives, none of the user's code runs, so a page that could be read still can. */
static _Thread_local struct {
    bool holds;
    Address page;
} readable;

static void trust_pages(bool on) {
    readable.holds = on;
    readable.page = 0;
}

/* Reports a failure. The handler's code, and the user's after it, may unmap memory. */
static bool succeeded(kiln_status status) {
    trust_pages(false);
    if (status != KILN_OK)
        kiln_fail_call(status);
    return status == KILN_OK;
}

/* ---- Nests ---- */

/* Why the nest stays on the host whatever it touches, or null. */
static const char *reason_to_stay(const kiln_rt_shape *shape, const Setting *setting) {
    TargetKind first = setting->targets[0].kind;
    if (shape->iterations <= 0)
        return "empty";
    if (first == TARGET_SERIAL || setting->count == 0)
        return "serial";
    return first == TARGET_AUTO && kiln_is_small(shape) && !kiln_is_resident() ? "small" : NULL;
}

/* A failed test explains a call better than the setting or the size does. */
static void note_why(const char *why) {
    if (kiln_stats.timed && why && strcmp(why, "serial") != 0 && strcmp(why, "empty") != 0 &&
        (!kiln_stats.why || strcmp(kiln_stats.why, "small") == 0))
        kiln_stats.why = why;
}

/* Apart from the short path, so that this one's set-up costs that nothing. */
__attribute__((noinline)) static kiln_status run_nest(const kiln_rt_nest *nest, void *args, const kiln_rt_shape *shape,
                                                      const char **why) {
    int users_errno = errno;
    kiln_needs_clearing_up = true;
    NestRun run = {.nest = nest, .args = args, .shape = *shape, .why = *why};
    kiln_status status = kiln_settle_kept();
    if (status == KILN_OK)
        status = run.why ? kiln_leave_nest_to_host(&run) : kiln_run_nest(&run, kiln_current_setting());
    *why = run.why;
    /* With no frame, no end is sure to come and fetch the results. */
    if (status == KILN_OK && !(top_frame() && top_frame()->calls)) {
        status = kiln_end_residency();
        status = first_failure(status, kiln_finish_queued());
    }
    errno = users_errno;
    return status;
}

kiln_rt_outcome kiln_rt_run(const kiln_rt_nest *nest, void *args) {
    if (launch_has_failed())
        return KILN_RT_FAILED;
    trust_pages(true);
    kiln_rt_shape shape = {0};
    const char *why = "uncounted";
    kiln_status status = KILN_OK;
    if (!nest->measure(args, &shape))
        status = kiln_host_touches(ONLY(EVERYWHERE), HOST_WRITES);
    else if (!(why = reason_to_stay(&shape, kiln_current_setting())) || kiln_is_resident())
        status = run_nest(nest, args, &shape, &why);
    note_why(why);
    if (!succeeded(status) || launch_has_failed())
        return KILN_RT_FAILED;
    return why ? KILN_RT_ON_HOST : KILN_RT_DONE;
}

/* Makes the host current for the footprint, unless `independent` is asked for and comes out true. */
static kiln_status test_or_bring(const kiln_rt_footprint *described, void *args, bool *independent) {
    Footprint footprint;
    bool known = kiln_derive(&footprint, described, args, 1);
    kiln_status status = known ? kiln_resolve(&footprint) : kiln_host_touches(ONLY(EVERYWHERE), HOST_WRITES);
    if (known && status == KILN_OK) {
        if (independent)
            *independent = !kiln_failed_test(&footprint, described->tests, described->test_count);
        if (!independent || !*independent)
            status = kiln_boxes_hold(&footprint, described) ? kiln_bring_to_host(&footprint)
                                                            : kiln_host_touches(ONLY(EVERYWHERE), HOST_WRITES);
    }
    kiln_free_footprint(&footprint);
    return status;
}

int kiln_rt_may_split(const kiln_rt_footprint *footprint, void *args) {
    bool independent = false;
    trust_pages(true);
    /* After a failure, the first of the nests turns the function back, where the loop as written would go on. */
    if (!succeeded(test_or_bring(footprint, args, &independent)) || launch_has_failed())
        return 1;
    note_why(independent ? NULL : "overlap");
    return independent;
}

/* ---- Host statements ---- */

int kiln_rt_has_failed(void) { return launch_has_failed(); }

int kiln_rt_resident(void) { return kiln_is_resident(); }

void kiln_rt_host(const kiln_rt_footprint *footprint, void *args) {
    int users_errno = errno;
    trust_pages(true);
    succeeded(kiln_is_resident() ? test_or_bring(footprint, args, NULL) : KILN_OK);
    errno = users_errno;
}

void kiln_rt_host_anywhere(void) {
    kiln_stop_sharing();
    if (!kiln_needs_clearing_up && !kiln_anything_is_kept())
        return;
    int users_errno = errno;
    kiln_status status = kiln_host_touches(ONLY(EVERYWHERE), HOST_WRITES);
    if (status == KILN_OK) { /* it may unmap what a device has imported, or exit */
        kiln_remove_own_mirrors(EVERYWHERE);
        status = kiln_finish_queued();
    }
    succeeded(status);
    errno = users_errno;
}

static void drop(Span span) { succeeded(kiln_host_touches(ONLY(span), HOST_OVERWRITES)); }

void kiln_rt_host_frees(const volatile void *block) {
    if (block && kiln_is_resident())
        drop(span_at(block, malloc_usable_size(pointer_to(address_of(block)))));
}

void kiln_rt_forget(const kiln_rt_local *local) {
    if (kiln_is_resident())
        drop(span_at(local->begin, local->size));
}

void kiln_rt_peek(void *to, const void *from, kiln_u64 size) {
    Span span = span_at(from, size);
    kiln_status status = kiln_is_resident() ? kiln_host_touches(ONLY(span), HOST_READS) : KILN_OK;
    if (status != KILN_OK)
        succeeded(status);
    if (span_size(span) == size)
        kiln_read_small(to, span, readable.holds ? &readable.page : NULL);
    else
        memset(to, 0, size);
}

void kiln_rt_poke(void *to, const void *from, kiln_u64 size) {
    char few[64], *current = size <= sizeof few ? few : kiln_zeroed(1, size);
    kiln_rt_peek(current, to, size);
    bool differs = memcmp(current, from, size) != 0;
    if (current != few)
        free(current);
    Span span = span_at(to, size);
    if (differs && succeeded(kiln_host_touches(ONLY(span), HOST_WRITES)))
        memcpy(to, from, size);
}
