/* Tries a nest on one device after another, as the setting lists them. */
#include "nests/stages.h"

#include "base/stats.h"
#include "devices/vulkan/vulkan.h"
#include "memory/residency.h"
#include "nests/auto.h"

#include <stdlib.h>

_Thread_local NestRunner *kiln_nest_runner;

static kiln_status bring_to_host(const NestRun *run, const Stage *stage) {
    if (!stage->kernel)
        return KILN_OK;
    bool is_known =
        stage->is_known && is_whole(run, stage->slice) && kiln_boxes_hold(&stage->footprint, &stage->kernel->footprint);
    return is_known ? kiln_bring_to_host(&stage->footprint) : kiln_host_touches(ONLY(EVERYWHERE), HOST_WRITES);
}

static void begin_run(NestRun *run) {
    run->survey.kernel = run->nest->survey;
    run->main.kernel = &run->nest->kernel;
    run->end = whole_nest(run).end;
}

static kiln_status end_run(NestRun *run, kiln_status status) {
    if (status == KILN_OK && run->why)
        status = bring_to_host(run, &run->survey);
    if (status == KILN_OK && run->why)
        status = bring_to_host(run, &run->main);
    kiln_free_footprint(&run->survey.footprint);
    kiln_free_footprint(&run->main.footprint);
    free(run->scan);
    free(run->reachable.at);
    return status;
}

kiln_status kiln_leave_nest_to_host(NestRun *run) {
    begin_run(run);
    kiln_status status = kiln_derive_stage(run, first_stage(run), whole_nest(run));
    /* What a scan writes is known only after its survey, unless there is nothing to survey. */
    if (status == KILN_OK && run->nest->survey && run->shape.iterations <= 0)
        status = kiln_derive_stage(run, &run->main, whole_nest(run));
    return end_run(run, status);
}

kiln_status kiln_run_on(NestRun *run, Device *device) {
    run->device = device;
    TRY(kiln_check_reach(run, first_stage(run)));
    return kiln_run_range(run, (Slice){run->done, run->end});
}

kiln_status kiln_run_in_order(NestRun *run, const char *why) {
    if (!is_grid(run->nest) && !run->share && !run->is_silent && is_whole(run, (Slice){run->done, run->end})) {
        run->why = run->why ? run->why : why;
        return KILN_OK;
    }
    run->is_serial = true;
    return kiln_run_on(run, NULL);
}

static kiln_status try_target(NestRun *run, Target target) {
    Device *device = NULL;
    switch (target.kind) {
    case TARGET_AUTO: return kiln_run_automatically(run);
    case TARGET_SERIAL: return kiln_run_in_order(run, "serial");
    case TARGET_CPU: break;
    case TARGET_VULKAN: TRY(kiln_vulkan_open(target.index, &device)); break;
    }
    return kiln_run_on(run, device);
}

void kiln_note_unsplit(const NestRun *run, const char *why) {
    if (kiln_stats.timed && !kiln_stats.why && !run->why)
        kiln_stats.why = why;
}

/* `next` is what the setting lists after them, or null. */
static kiln_status try_together(NestRun *run, const Target *targets, int count, const Target *next) {
    Device *devices[MAX_TARGETS] = {0};
    for (int i = 0; i < count; i++)
        if (targets[i].kind == TARGET_VULKAN)
            TRY(kiln_vulkan_open(targets[i].index, &devices[i]));
    bool cpu_took_over = false;
    return kiln_run_split(run, devices, count, next && next->kind != TARGET_VULKAN ? &cpu_took_over : NULL);
}

/* Tries the choice that starts at this target, and moves past it. */
static kiln_status try_choice(NestRun *run, const Setting *setting, int *index) {
    const Target *first = &setting->targets[(*index)++];
    int count = 1;
    for (; *index < setting->count && setting->targets[*index].joins; ++*index)
        count++;
    run->has_fallback = first->kind == TARGET_AUTO || *index < setting->count;
    return count == 1 ? try_target(run, *first)
                      : try_together(run, first, count, *index < setting->count ? first + count : NULL);
}

/* If all fail, the first device that exists explains it best. */
kiln_status kiln_try_setting(NestRun *run, const Setting *setting) {
    kiln_status status = KILN_ERROR_NO_DEVICE;
    Failure failure;
    for (int i = 0; i < setting->count;) {
        kiln_status tried = try_choice(run, setting, &i);
        if (tried == KILN_OK || !kiln_may_go_on(run, tried))
            return tried;
        if (status == KILN_ERROR_NO_DEVICE) {
            status = tried;
            failure = *kiln_failure();
        } else {
            *kiln_failure() = failure;
        }
    }
    return status;
}

static kiln_status check_grid(const kiln_rt_shape *shape) {
    if (shape->iterations < 0 || shape->shared_bytes < 0)
        return FAIL(KILN_ERROR_USAGE, "a size that the grid kernel works out from its arguments, such as that of its "
                                      "shared memory, is negative or overflows; check the arguments");
    if (shape->iterations > 0 && shape->shared_bytes > MOST_SHARED_BYTES)
        return FAIL(KILN_ERROR_LIMIT,
                    "the launch asks for %lld bytes of shared memory in a group, and the limit is %d on the CPU and "
                    "less on a GPU; use smaller tiles or groups",
                    (long long)shape->shared_bytes, MOST_SHARED_BYTES);
    return KILN_OK;
}

/* The CPU copies nothing, so it needs the bounds of indirect indexes only for its bins and its tests. */
static bool may_do_without_scans(const NestRun *run, const Setting *setting) {
    TargetKind first = setting->targets[0].kind;
    bool is_for_cpu =
        setting->count == 1 && (first == TARGET_CPU || (first == TARGET_AUTO && kiln_has_chosen_cpu(run->nest)));
    return is_for_cpu && !kiln_nest_runner && !kiln_is_resident() && !run->nest->survey &&
           !run->nest->kernel.has_few_bins && !has_workspace(run->nest);
}

static kiln_status examine(NestRun *run, const Setting *setting) {
    if (may_do_without_scans(run, setting)) {
        kiln_skip_long_scans();
        kiln_status status = kiln_examine(run, &run->main);
        if (!kiln_resume_scans() || status != KILN_OK || !run->why)
            return status;
        run->why = NULL;
    }
    return kiln_examine(run, first_stage(run));
}

kiln_status kiln_run_nest(NestRun *run, const Setting *setting) {
    if (is_grid(run->nest))
        TRY(check_grid(&run->shape));
    if (run->shape.iterations == 0)
        return KILN_OK;
    begin_run(run);
    kiln_begin_progress(&run->progress, run->nest, whole_nest(run).end);
    kiln_status status = examine(run, setting);
    if (kiln_nest_runner)
        status = kiln_nest_runner(run, setting, status);
    else if (status == KILN_OK)
        status = kiln_try_setting(run, setting);
    if (status == KILN_OK)
        kiln_end_progress(&run->progress);
    return end_run(run, status);
}
