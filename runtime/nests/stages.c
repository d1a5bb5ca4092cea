/* A stage's footprint for a slice, and the states and messages that the stage gives. */
#include "nests/stages.h"

#include <string.h>

static bool derive_boxes(const NestRun *run, Stage *stage, Slice slice) {
    uint64_t inner = inner_iterations(run);
    int64_t end = is_whole(run, slice) ? run->shape.outer_iterations : (int64_t)divide_up(slice.end, inner);
    kiln_free_footprint(&stage->footprint);
    return kiln_derive_between(&stage->footprint, &stage->kernel->footprint, run->args, (int64_t)(slice.first / inner),
                               end > 0 ? end - 1 : 0);
}

/* For boxes of more iterations than will run. */
static void doubt_writes(const Footprint *footprint) {
    for (int i = 0; i < footprint->access_count; i++)
        if ((footprint->accesses[i].flags & KILN_RT_WRITE) && footprint->boxes[i].reach == KILN_RT_EXACTLY)
            footprint->own_boxes[i].reach = KILN_RT_WITHIN;
}

static void derive_slice(const NestRun *run, Stage *stage, Slice slice) {
    stage->is_known = derive_boxes(run, stage, slice);
    if (is_whole(run, slice))
        return;
    bool is_tight =
        stage->is_known && slice.first % inner_iterations(run) == 0 && slice.end % inner_iterations(run) == 0;
    if (!stage->is_known)
        stage->is_known = derive_boxes(run, stage, whole_nest(run));
    if (stage->is_known && run->scan && stage == &run->main)
        kiln_trim_scan_boxes(run, stage->footprint.own_boxes);
    if (!is_tight)
        doubt_writes(&stage->footprint);
}

kiln_status kiln_derive_stage(NestRun *run, Stage *stage, Slice slice) {
    if (has_company(run))
        pthread_mutex_lock(run->share->args_lock);
    if (run->share && run->scan && run->nest->survey)
        memcpy(run->args + run->nest->survey->state_offset, run->share->scanned, run->nest->survey->state_size);
    derive_slice(run, stage, slice);
    stage->slice = slice;
    stage->few_bins = stage->is_known && stage->kernel->has_few_bins && stage->kernel->has_few_bins(run->args);
    if (run->share && run->nest->device_args_size)
        memcpy(run->share->args, run->args, run->nest->device_args_size);
    if (has_company(run))
        pthread_mutex_unlock(run->share->args_lock);
    TRY(stage->is_known ? kiln_resolve(&stage->footprint) : KILN_OK);
    if (stand_ins_of(run, stage))
        kiln_redirect_pieces(stand_ins_of(run, stage), &stage->footprint.pieces);
    return KILN_OK;
}

kiln_status kiln_examine(NestRun *run, Stage *stage) {
    TRY(kiln_derive_stage(run, stage, whole_nest(run)));
    const kiln_rt_footprint *described = &stage->kernel->footprint;
    const char **verdict = is_grid(run->nest) ? &run->doubt : &run->why;
    if (!stage->is_known)
        *verdict = "wraps";
    else if (kiln_failed_test(&stage->footprint, described->tests, described->test_count))
        *verdict = kiln_unbounded_access(&stage->footprint) ? "unbounded" : "overlap";
    /* Any slice may follow a pointer into another's data. */
    run->reachable.count = 0;
    if (stage->is_known)
        kiln_push_reachable(&stage->footprint, &run->reachable);
    return KILN_OK;
}

kiln_status kiln_check_reach(const NestRun *run, const Stage *stage) {
    if (!run->device)
        return KILN_OK;
    const char *device = run->device->name, *file = run->nest->file;
    const kiln_rt_access *unbounded = stage->is_known ? kiln_unbounded_access(&stage->footprint) : NULL;
    if (unbounded)
        return FAIL(
            KILN_ERROR_RANGE,
            "%s cannot run the %s at %s:%d: how far '%s' reaches at line %d is unknown, and no kept range holds "
            "it; give the parameter a size (as in 'float x[n]'), add KILN_EXTENT(%s, count), or call kiln_keep "
            "on its array",
            device, nest_noun(run->nest), file, run->nest->line, unbounded->name, unbounded->line, unbounded->name);
    if (run->doubt || (!stage->is_known && !run->why))
        return FAIL(KILN_ERROR_RANGE,
                    "%s cannot run the %s at %s:%d: the memory that it touches is unknown, because %s; check the "
                    "arguments, or use KILN_DEVICE=vulkan,cpu",
                    device, nest_noun(run->nest), file, run->nest->line,
                    stage->is_known ? "it may overwrite the indexes or pointers that it follows"
                                    : "its index arithmetic overflows, a pointer is misaligned, or its indexes point "
                                      "all over memory");
    return KILN_OK;
}

kiln_status kiln_run_stage(NestRun *run, Stage *stage) {
    /* The CPU copies nothing, so the whole nest's footprint serves for each slice, unless it follows a survey. */
    Slice needed = run->device || run->nest->survey ? run->slice : whole_nest(run);
    if (stage->slice.first != needed.first || stage->slice.end != needed.end)
        TRY(kiln_derive_stage(run, stage, needed));
    TRY(kiln_check_reach(run, stage));
    if (run->why)
        return KILN_OK;
    return run->device ? kiln_run_stage_on_device(run, stage) : kiln_run_stage_on_cpu(run, stage);
}

static void fold_into_share(Share *share, const kiln_rt_kernel *kernel, const char *state) {
    if (share->has_state)
        kernel->combine(share->state, state);
    else
        memcpy(share->state, state, kernel->state_size);
    share->has_state = true;
}

void kiln_fold_states(NestRun *run, const Stage *stage, const char *states, size_t count) {
    const kiln_rt_kernel *kernel = stage->kernel;
    size_t size = kernel->state_size;
    bool makes_prefixes = stage == &run->survey && !run->only_surveys;
    char *result = run->share ? run->share->scanned : run->args + kernel->state_offset;
    if (makes_prefixes)
        run->prefixes = kiln_zeroed(count, size);
    for (size_t i = 0; size && i < count; i++) {
        if (makes_prefixes)
            memcpy(run->prefixes + i * size, result, size);
        if (run->share && !makes_prefixes)
            fold_into_share(run->share, kernel, states + i * size);
        else
            kernel->combine(result, states + i * size);
    }
}

kiln_status kiln_play_stage_log(const NestRun *run, const Stage *stage, Log *log, uint64_t stack_bytes) {
    LogSource source = {run->nest,    &run->shape, run->groups,
                        run->threads, stack_bytes, stage == &run->survey || run->is_silent};
    return kiln_play_log(log, &source);
}
