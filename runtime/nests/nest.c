/* Tries a nest on one device after another. A failed attempt leaves the user's data as it found it. */
#include "nests/nest.h"

#include "devices/vulkan/vulkan.h"
#include "memory/residency.h"
#include "nests/auto.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Stage *first_stage(NestRun *run) { return run->nest->survey ? &run->survey : &run->main; }

static kiln_status derive(const NestRun *run, Stage *stage) {
    kiln_free_footprint(&stage->footprint);
    stage->is_known = kiln_derive(&stage->footprint, &stage->kernel->footprint, run->args, run->shape.outer_iterations);
    return stage->is_known ? kiln_resolve(&stage->footprint) : KILN_OK;
}

/* Derives the stage's footprint and makes its tests. */
static kiln_status examine(NestRun *run, Stage *stage) {
    TRY(derive(run, stage));
    const kiln_rt_footprint *described = &stage->kernel->footprint;
    if (!stage->is_known)
        run->why = "wraps";
    else if (kiln_failed_test(&stage->footprint, described->tests, described->test_count))
        run->why = kiln_unbounded_access(&stage->footprint) ? "unbounded" : "overlap";
    return KILN_OK;
}

static kiln_status bring_to_host(const Stage *stage) {
    if (!stage->kernel)
        return KILN_OK;
    bool is_known = stage->is_known && kiln_boxes_hold(&stage->footprint, &stage->kernel->footprint);
    return is_known ? kiln_bring_to_host(&stage->footprint) : kiln_host_touches(ONLY(EVERYWHERE), HOST_WRITES);
}

static void begin_run(NestRun *run) {
    run->survey.kernel = run->nest->survey;
    run->main.kernel = &run->nest->kernel;
}

static kiln_status end_run(NestRun *run, kiln_status status) {
    if (status == KILN_OK && run->why)
        status = bring_to_host(&run->survey);
    if (status == KILN_OK && run->why)
        status = bring_to_host(&run->main);
    kiln_free_footprint(&run->survey.footprint);
    kiln_free_footprint(&run->main.footprint);
    return status;
}

kiln_status kiln_leave_nest_to_host(NestRun *run) {
    begin_run(run);
    kiln_status status = derive(run, first_stage(run));
    /* What a scan writes is known only after its survey, unless there is nothing to survey. */
    if (status == KILN_OK && run->nest->survey && run->shape.iterations <= 0)
        status = derive(run, &run->main);
    return end_run(run, status);
}

void kiln_fold_states(NestRun *run, const Stage *stage, const char *states, size_t count) {
    const kiln_rt_kernel *kernel = stage->kernel;
    size_t size = kernel->state_size;
    if (stage == &run->survey)
        run->prefixes = kiln_zeroed(count, size);
    for (size_t i = 0; size && i < count; i++) {
        if (stage == &run->survey)
            memcpy(run->prefixes + i * size, run->args + kernel->state_offset, size);
        kernel->combine(run->args + kernel->state_offset, states + i * size);
    }
}

static kiln_status run_stage(NestRun *run, Stage *stage) {
    const kiln_rt_access *unbounded = run->device && stage->is_known ? kiln_unbounded_access(&stage->footprint) : NULL;
    if (unbounded)
        return FAIL(
            KILN_ERROR_RANGE,
            "%s cannot run the loop at %s:%d: how far '%s' reaches at line %d is unknown, and no kept range holds it; "
            "give the parameter a size (as in 'float x[n]'), add KILN_EXTENT(%s, count), or call kiln_keep on its "
            "array",
            run->device->name, run->nest->file, run->nest->line, unbounded->name, unbounded->line, unbounded->name);
    if (run->why)
        return KILN_OK;
    return run->device ? kiln_run_stage_on_device(run, stage) : kiln_run_stage_on_cpu(run, stage);
}

static bool reads_conditionally(const Stage *stage) {
    for (int i = 0; stage->is_known && i < stage->footprint.access_count; i++)
        if (stage->footprint.boxes[i].reach > KILN_RT_EXACTLY)
            return true;
    return false;
}

/* A survey sees memory as it was before the loop. If the loop overwrites a guard, the survey would read what C does
 * not, so the tests are first made on as much as is known without it. */
static kiln_status examine_before_survey(NestRun *run) {
    if (run->why || !reads_conditionally(&run->survey))
        return KILN_OK;
    TRY(examine(run, &run->main));
    if (run->why && strcmp(run->why, "overlap") != 0)
        run->why = NULL;
    run->main.is_known = false;
    return KILN_OK;
}

static kiln_status run_both_stages(NestRun *run) {
    TRY(examine_before_survey(run));
    TRY(run_stage(run, &run->survey));
    if (run->why)
        return KILN_OK;
    TRY(examine(run, &run->main));
    return run_stage(run, &run->main);
}

static kiln_status run_scan(NestRun *run) {
    const kiln_rt_kernel *survey = run->nest->survey;
    const char *why = run->why;
    char *start = kiln_zeroed(1, survey->state_size);
    memcpy(start, run->args + survey->state_offset, survey->state_size);
    kiln_status status = run_both_stages(run);
    if (status != KILN_OK || run->why)
        memcpy(run->args + survey->state_offset, start, survey->state_size);
    if (status != KILN_OK)
        run->why = why;
    if (run->device)
        run->device->ops->release(run->device, &run->thread_prefixes);
    free(run->prefixes);
    run->prefixes = NULL;
    free(start);
    return status;
}

static kiln_status run_stages(NestRun *run) { return run->nest->survey ? run_scan(run) : run_stage(run, &run->main); }

static kiln_status run_on(NestRun *run, Device *device) {
    run->device = device;
    if (!device)
        return run_stages(run);
    TRY(kiln_lay_out(run->nest, &run->shape, device, false, &run->layout));
    kiln_status status = run_stages(run);
    if (status != KILN_ERROR_LIMIT || run->layout.items == 1)
        return status;
    /* A thread's iterations met the loop limit together, but may each stay under it. */
    TRY(kiln_lay_out(run->nest, &run->shape, device, true, &run->layout));
    return run_stages(run);
}

static void warn_once(void) {
    static atomic_bool warned;
    if (!atomic_exchange(&warned, true))
        fprintf(stderr, "kiln: warning: the CPU takes over: %s\n", kiln_failure()->text);
}

static kiln_status run_automatically(NestRun *run) {
    if (run->why)
        return KILN_OK;
    Device *gpu = NULL;
    kiln_status status = kiln_choose_gpu(&run->shape, &first_stage(run)->footprint, &gpu);
    if (gpu && (status = run_on(run, gpu)) == KILN_OK)
        return KILN_OK;
    if (status != KILN_OK)
        warn_once();
    /* A scan goes to the CPU device even if small: its survey tells what to fetch, which spares fetching everything. */
    if (kiln_is_small(&run->shape) && !run->nest->survey) {
        run->why = "small";
        return KILN_OK;
    }
    return run_on(run, NULL);
}

static kiln_status try_target(NestRun *run, Target target) {
    Device *device = NULL;
    switch (target.kind) {
    case TARGET_AUTO: return run_automatically(run);
    case TARGET_SERIAL: run->why = run->why ? run->why : "serial"; return KILN_OK;
    case TARGET_CPU: break;
    case TARGET_VULKAN: TRY(kiln_vulkan_open(target.index, &device)); break;
    }
    return run_on(run, device);
}

/* If all fail, the first device that exists explains it best. */
static kiln_status try_targets(NestRun *run, const Setting *setting) {
    kiln_status status = KILN_ERROR_NO_DEVICE;
    Failure failure;
    for (int i = 0; i < setting->count; i++) {
        kiln_status tried = try_target(run, setting->targets[i]);
        if (tried == KILN_OK)
            return KILN_OK;
        if (status == KILN_ERROR_NO_DEVICE) {
            status = tried;
            failure = *kiln_failure();
        } else {
            *kiln_failure() = failure;
        }
    }
    return status;
}

kiln_status kiln_run_nest(NestRun *run, const Setting *setting) {
    begin_run(run);
    kiln_status status = examine(run, first_stage(run));
    return end_run(run, status == KILN_OK ? try_targets(run, setting) : status);
}
