/* What the body of a compute function calls to run its nests. */
#include "base/cancelling.h"
#include "base/stats.h"
#include "base/timeline.h"
#include "calls/claim.h"
#include "calls/debugging.h"
#include "calls/host_statements.h"
#include "calls/report.h"
#include "checks/kept.h"
#include "checks/verify.h"
#include "memory/residency.h"
#include "nests/auto.h"
#include "nests/nest.h"

#include <errno.h>
#include <float.h>
#include <kiln/verify.h>
#include <string.h>

/* No kernel follows fesetround. Not fegetround, which would tie the runtime to libm. */
static bool rounds_to_nearest(void) {
    volatile float one = 1, most_of_a_step = 0.75f * FLT_EPSILON;
    return one + most_of_a_step > 1 && -one - most_of_a_step < -1;
}

/* Why the nest stays on the host whatever it touches, or null. */
static const char *reason_to_stay(const kiln_rt_nest *nest, const kiln_rt_shape *shape, const Setting *setting) {
    TargetKind first = setting->targets[0].kind;
    if (is_grid(nest)) /* it has no loops of the user's to fall back on */
        return NULL;
    if (shape->iterations <= 0)
        return "empty";
    if (kiln_nest_runner) /* ranks must agree on what they share, whatever each would find small */
        return NULL;
    if (first == TARGET_SERIAL || setting->count == 0)
        return "serial";
    if (!rounds_to_nearest())
        return "rounding";
    return first == TARGET_AUTO && kiln_stays_as_written(nest, shape, kiln_thread.frames.count) ? "small" : NULL;
}

/* A failed test explains a call better than the setting or the size does. */
static void note_why(const char *why) {
    if (kiln_stats.timed && why && strcmp(why, "serial") != 0 && strcmp(why, "empty") != 0 &&
        (!kiln_stats.why || strcmp(kiln_stats.why, "small") == 0))
        kiln_stats.why = why;
}

/* Apart from the short path, so that this one's set-up costs that nothing. */
__attribute__((noinline)) static kiln_status run_nest(const kiln_rt_nest *nest, void *args, const kiln_rt_shape *shape,
                                                      const Setting *setting, const char **why) {
    NO_CANCELLING;
    int users_errno = errno;
    kiln_needs_clearing_up = true;
    NestRun run = {.nest = nest, .args = args, .shape = *shape, .why = *why};
    if (is_grid(nest) && current_launch()) {
        memcpy(run.groups, current_launch()->grid.groups, sizeof run.groups);
        memcpy(run.threads, current_launch()->grid.threads, sizeof run.threads);
    }
    double began = kiln_is_profiling ? kiln_now() : 0;
    kiln_status status = kiln_settle_kept();
    if (status == KILN_OK && (kiln_debugging.verifies || (flags_of(nest) & KILN_RT_IS_CHECKED)))
        status = kiln_check_kept(&run, kiln_thread.lane != NULL);
    if (status == KILN_OK)
        status = run.why ? kiln_leave_nest_to_host(&run) : kiln_run_nest(&run, setting);
    *why = run.why;
    if (kiln_is_profiling && !run.why)
        kiln_add_to_timeline(
            &(Happening){nest_noun(nest), "nest", .begin = began, .end = kiln_now(), nest->file, nest->line});
    /* With no frame, no end is sure to come and fetch the results. */
    if (status == KILN_OK && !(top_frame() && top_frame()->calls)) {
        status = kiln_end_residency();
        status = first_failure(status, kiln_finish_queued());
    }
    errno = users_errno;
    return status;
}

__attribute__((noinline)) static kiln_rt_outcome run_once(const kiln_rt_nest *nest, void *args) {
    if (launch_has_failed())
        return KILN_RT_FAILED;
    kiln_trust_pages(true);
    kiln_rt_shape shape = {0};
    const char *why = "uncounted";
    kiln_status status = KILN_OK;
    if (!nest->measure(args, &shape))
        shape.iterations = -1;
    if (shape.iterations < 0 && !is_grid(nest))
        status = kiln_host_touches(ONLY(EVERYWHERE), HOST_WRITES);
    else if (!(why = reason_to_stay(nest, &shape, kiln_current_setting())) || kiln_is_resident())
        status = run_nest(nest, args, &shape, kiln_current_setting(), &why);
    note_why(why);
    if (!kiln_succeeded(status) || launch_has_failed())
        return KILN_RT_FAILED;
    return why ? KILN_RT_ON_HOST : KILN_RT_DONE;
}

/* Ranks each print their own share, and would not verify in step. */
static bool can_be_verified(const kiln_rt_nest *nest) {
    const Setting *setting = kiln_current_setting();
    return has_types(nest) && !is_grid(nest) && !kiln_nest_runner && !launch_has_failed() && top_frame() &&
           top_frame()->calls && setting->count && setting->targets[0].kind != TARGET_SERIAL;
}

__attribute__((cold)) static kiln_rt_outcome run_verified(const kiln_rt_nest *nest, void *args) {
    if (kiln_is_within_plain_loop(kiln_thread.frames.count))
        return KILN_RT_ON_HOST;
    NestRun run = {.nest = nest, .args = args};
    if (!can_be_verified(nest) || !nest->measure(args, &run.shape) || run.shape.iterations <= 0)
        return run_once(nest, args);
    int users_errno = errno;
    bool has_begun = false;
    kiln_needs_clearing_up = true;
    kiln_status status = first_failure(kiln_settle_kept(), kiln_check_kept(&run, kiln_thread.lane != NULL));
    if (status == KILN_OK)
        status = kiln_begin_verifying(&run, kiln_thread.frames.count, &has_begun);
    errno = users_errno;
    if (!kiln_succeeded(status))
        return KILN_RT_FAILED;
    return has_begun ? KILN_RT_TO_VERIFY : run_once(nest, args);
}

int kiln_rt_verify(void) {
    int users_errno = errno;
    kiln_status status = kiln_end_verifying(kiln_current_setting(), kiln_debugging.tolerance);
    errno = users_errno;
    return kiln_succeeded(status) && !launch_has_failed();
}

static bool is_tiny_at_a_glance(const kiln_rt_nest *nest, const void *args) {
    if (nest->version < 2 || !nest->glance || kiln_nest_runner || launch_has_failed())
        return false;
    if (kiln_current_setting()->targets[0].kind != TARGET_AUTO || kiln_is_resident())
        return false;
    double work = nest->glance(args);
    if (kiln_stats.timed && work > 0 && work < TINY_WORK)
        note_why("small");
    return work < TINY_WORK;
}

/* Fewer iterations stay in the cache from one loop to the next. */
enum { WORTH_FUSING = 1 << 15 };

__attribute__((noinline)) static kiln_rt_outcome run_fused(const kiln_rt_nest *nest, void *args) {
    static const Setting cpu = {1, {{.kind = TARGET_CPU}}};
    const Setting *setting = kiln_current_setting();
    TargetKind kind = setting->targets[0].kind;
    if (setting->count != 1 || (kind != TARGET_CPU && kind != TARGET_AUTO) || kiln_forecasting || kiln_nest_runner ||
        kiln_debugging.verifies || kiln_is_resident() || launch_has_failed() || !rounds_to_nearest())
        return KILN_RT_ON_HOST;
    kiln_trust_pages(true);
    kiln_rt_shape shape = {0};
    if (!nest->measure(args, &shape) || shape.iterations < WORTH_FUSING ||
        (kind == TARGET_AUTO && kiln_may_prefer_gpu(nest, &shape)))
        return KILN_RT_ON_HOST;
    const char *why = NULL;
    if (!kiln_succeeded(run_nest(nest, args, &shape, &cpu, &why)) || launch_has_failed())
        return KILN_RT_FAILED;
    return why ? KILN_RT_ON_HOST : KILN_RT_DONE;
}

kiln_rt_outcome kiln_rt_run(const kiln_rt_nest *nest, void *args) {
    if (flags_of(nest) & KILN_RT_IS_FUSED)
        return run_fused(nest, args);
    if (kiln_forecasting)
        return kiln_forecast_nest(nest, args);
    if (!kiln_debugging.verifies && is_tiny_at_a_glance(nest, args))
        return KILN_RT_ON_HOST;
    return kiln_debugging.verifies ? run_verified(nest, args) : run_once(nest, args);
}

int kiln_rt_may_split(const kiln_rt_footprint *footprint, void *args) {
    bool independent = false;
    kiln_trust_pages(true);
    /* After a failure, the first of the nests turns the function back, where the loop as written would go on. */
    if (!kiln_succeeded(kiln_test_or_bring(footprint, args, &independent)) || launch_has_failed())
        return 1;
    note_why(independent ? NULL : "overlap");
    return independent;
}
