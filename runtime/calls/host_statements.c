/* What the body of a compute function calls to keep its host statements right. */
#include "calls/host_statements.h"

#include "base/host_memory.h"
#include "calls/claim.h"
#include "calls/report.h"
#include "memory/residency.h"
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

void kiln_trust_pages(bool on) {
    readable.holds = on;
    readable.page = 0;
}

bool kiln_succeeded(kiln_status status) {
    kiln_trust_pages(false);
    if (status != KILN_OK)
        kiln_fail_call(status);
    return status == KILN_OK;
}

kiln_status kiln_test_or_bring(const kiln_rt_footprint *described, void *args, bool *independent) {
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

int kiln_rt_has_failed(void) { return launch_has_failed(); }

int kiln_rt_resident(void) { return kiln_is_resident(); }

void kiln_rt_host(const kiln_rt_footprint *footprint, void *args) {
    int users_errno = errno;
    kiln_trust_pages(true);
    kiln_succeeded(kiln_is_resident() ? kiln_test_or_bring(footprint, args, NULL) : KILN_OK);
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
    kiln_succeeded(status);
    errno = users_errno;
}

static void drop(Span span) { kiln_succeeded(kiln_host_touches(ONLY(span), HOST_OVERWRITES)); }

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
    if (kiln_forecasting)
        kiln_forecast_read(span);
    kiln_status status = kiln_is_resident() ? kiln_host_touches(ONLY(span), HOST_READS) : KILN_OK;
    if (status != KILN_OK)
        kiln_succeeded(status);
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
    if (differs && kiln_succeeded(kiln_host_touches(ONLY(span), HOST_WRITES)))
        memcpy(to, from, size);
}
