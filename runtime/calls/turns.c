/* Decides for an outermost call whether it goes to another thread, or waits here for the calls that it conflicts with.
 */
#include "calls/turns.h"

#include "base/stats.h"
#include "calls/process.h"
#include "calls/report.h"
#include "calls/spelling.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const void *bytes;
    size_t size, alignment;
} Parameters;

/* Frees the claim. */
static kiln_status await_turn(Claim *claim) {
    kiln_status status = kiln_await_claim(claim);
    kiln_free_claim(claim);
    return first_failure(kiln_fatal_failure(), status);
}

kiln_status kiln_take_turn_at(Span span, bool writes) {
    Claim claim = kiln_claim_span(span, writes);
    return await_turn(&claim);
}

static bool is_put_off(const Frame *call, const kiln_rt_turn *turn) {
    return kiln_thread.frames.count > 1 && call[-1].kind == FRAME_LAUNCH && call[-1].call_text && turn->call_again &&
           kiln_spells_call(call[-1].call_text, call->name, turn->parameter_count);
}

/* Without the memory or the thread for it, the call runs at once instead. */
static bool put_off(const kiln_rt_turn *turn, Parameters parameters, Claim *claim) {
    Frame *call = top_frame(), *launch = call - 1;
    Job *job = malloc(sizeof *job);
    void *saved = NULL;
    if (!job || posix_memalign(&saved, max_u64(parameters.alignment, sizeof(void *)), parameters.size) != 0) {
        free(job);
        return false;
    }
    *job = (Job){.site = call->site,
                 .name = call->name,
                 .turn = turn,
                 .parameters = memcpy(saved, parameters.bytes, parameters.size),
                 .setting = *kiln_current_setting(),
                 .grid = launch->grid,
                 .collects_stats = kiln_thread.collects_stats,
                 .claim = *claim};
    kiln_watch_thread();
    if (!kiln_submit(job)) {
        job->claim = (Claim){0};
        kiln_free_job(job);
        return false;
    }
    launch->job = job;
    kiln_stats.timed = false; /* the trace has its line when it has run */
    return true;
}

static bool take_turn(const kiln_rt_turn *turn, Parameters parameters, void *args) {
    const Frame *launch = current_launch();
    if (launch && launch->job) {
        kiln_fail_call(FAIL(KILN_ERROR_USAGE,
                            "the arguments of this KILN_ASYNC called the compute function '%s'; call it first and "
                            "keep its value in a variable",
                            launch->job->name));
        return false;
    }
    Claim claim = kiln_forecast(turn, parameters.bytes, args);
    if (is_put_off(top_frame(), turn) && put_off(turn, parameters, &claim))
        return false;
    kiln_status status = await_turn(&claim);
    kiln_fail_call(status == KILN_OK ? kiln_check_setting() : status);
    return !launch_has_failed();
}

int kiln_rt_take_turn(const kiln_rt_call *call, const kiln_rt_turn *turn, const void *parameters, kiln_u64 size,
                      kiln_u64 alignment, void *args) {
    if (call->refused != AWAITS_TURN)
        return 0;
    int users_errno = errno;
    bool runs = take_turn(turn, (Parameters){parameters, size, alignment}, args);
    errno = users_errno;
    return runs;
}
