/* One stage of a slice on a device with its own memory: place the data, queue the kernel, and wait only if the host
 * needs its states or must see how it ended. */
#include "base/stats.h"
#include "base/timeline.h"
#include "memory/registry.h"
#include "nests/launch/launch.h"
#include "nests/launch/repeats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local Device *queued_on;

kiln_status kiln_finish_queued(void) {
    Device *device = queued_on;
    queued_on = NULL;
    return device ? kiln_finish(device) : KILN_OK;
}

static bool looks_up(const kiln_rt_kernel *kernel) {
    for (int i = 0; i < kernel->footprint.access_count; i++)
        if ((kernel->footprint.accesses[i].flags & (KILN_RT_LOOKED_UP | KILN_RT_HOST_ONLY)) == KILN_RT_LOOKED_UP)
            return true;
    return false;
}

/* ---- How it ended ---- */

static kiln_status explain_fault(NestRun *run, const kiln_rt_control *control) {
    const kiln_rt_nest *nest = run->nest;
    if (control->fault == KILN_RT_FAULT_LOOP_LIMIT) {
        run->shortage = SHORT_OF_PASSES;
        return FAIL(KILN_ERROR_LIMIT,
                    "the %s at %s:%d meets the loop limit of %s, whose driver stops %s loops after %u passes; its "
                    "results were discarded; use a newer driver, or KILN_DEVICE=vulkan,cpu",
                    nest_noun(nest), nest->file, nest->line, run->device->name,
                    is_grid(nest) ? "a thread's" : "an iteration's inner", run->device->loop_limit);
    }
    kiln_describe_failure(
        "on %s, the %s at %s:%d followed a pointer that leads outside every known range; its results were "
        "discarded; call kiln_keep on the memory that it points to, or declare that with KILN_EXTENT",
        run->device->name, nest_noun(nest), nest->file, nest->line);
    kiln_failure()->file = nest->file;
    kiln_failure()->line = control->fault_line ? (int)control->fault_line : nest->line;
    return KILN_ERROR_RANGE;
}

static kiln_status explain_short_stack(NestRun *run) {
    run->shortage = SHORT_OF_STACK;
    return FAIL(KILN_ERROR_LIMIT,
                "stack overflow: a thread of the %s at %s:%d needs more than the %" PRIu64
                " bytes that %s has room for; end the recursion sooner, use smaller groups, set KILN_STACK_SIZE, or "
                "use KILN_DEVICE=vulkan,cpu",
                nest_noun(run->nest), run->nest->file, run->nest->line, run->allowance.stack_bytes, run->device->name);
}

static kiln_status explain_short_log(NestRun *run) {
    run->shortage = SHORT_OF_LOG;
    return FAIL(KILN_ERROR_LIMIT,
                "the %s at %s:%d prints more at once than %s can hold; print less, or use KILN_DEVICE=vulkan,cpu",
                nest_noun(run->nest), run->nest->file, run->nest->line, run->device->name);
}

static bool may_have_more_stack(const NestRun *run) {
    return run->allowance.stack_bytes && !kiln_chosen_stack_bytes() && run->allowance.stack_bytes < LARGEST_STACK;
}

/* Whether the log tells the whole story. If not, nothing of it may be printed. */
static kiln_status check_ending(const Launch *launch, const Log *log) {
    NestRun *run = launch->run;
    run->logged = launch->control.log_count;
    if (may_have_more_stack(run) && kiln_log_has(log, run->nest, KILN_RT_STACK_FULL))
        return explain_short_stack(run);
    if (launch->control.fault)
        return explain_fault(run, &launch->control);
    return run->logged > log->count ? explain_short_log(run) : KILN_OK;
}

static bool holds_failure(const Log *log, const kiln_rt_nest *nest) {
    return kiln_log_has(log, nest, KILN_RT_FAILS) || kiln_log_has(log, nest, KILN_RT_STACK_FULL) ||
           kiln_log_has(log, nest, KILN_RT_STRAYS);
}

/* ---- The launch ---- */

static kiln_status run_placed(Launch *launch, char **states, Log *log) {
    TRY(kiln_dispatch_in_rounds(launch));
    TRY(kiln_read_results(launch, states));
    TRY(kiln_read_log(launch, log));
    return check_ending(launch, log);
}

/* With another device to fall back on, it is worth waiting to see whether this one fails. */
static bool may_start_over(const Launch *launch) {
    const NestRun *run = launch->run;
    return run->has_fallback && !run->streams && !run->share && kiln_host_has_inputs(&launch->placement);
}

static kiln_status run_and_account(Launch *launch, char **states, Log *log) {
    bool is_undoable = launch->guarded || may_start_over(launch);
    kiln_status status = run_placed(launch, states, log);
    if (status == KILN_OK && is_undoable && !launch->guarded)
        status = kiln_finish(launch->run->device);
    /* Writes that cannot be undone stand even if the device fails, and no other device starts from half of them. */
    if (is_undoable ? status == KILN_OK && !holds_failure(log, launch->run->nest) : launch->has_begun) {
        kiln_commit_placement(&launch->placement);
        launch->run->is_spoilt |= status != KILN_OK;
        return status;
    }
    kiln_status undone = is_undoable ? kiln_undo_placement(&launch->placement) : KILN_OK;
    if (undone != KILN_OK)
        launch->run->shortage = SHORT_OF_NOTHING;
    return first_failure(undone, status);
}

/* Other threads have the kept ranges again afterwards, but for those that this kernel uses. */
static kiln_status place(Launch *launch, Footprint *footprint) {
    NestRun *run = launch->run;
    kiln_enter_kept(false);
    kiln_complete_for_device(footprint, &run->reachable);
    if (has_company(run))
        kiln_leave_kept();
    Housing housing = {.device = run->device, .guarded = launch->guarded, .streams = run->streams};
    kiln_status status =
        kiln_place(&launch->placement, housing, &footprint->pieces, launch->stage->kernel->footprint.base_count);
    if (status == KILN_OK)
        status = kiln_prepare_scratch(launch);
    kiln_hold_placement(&launch->placement);
    if (!has_company(run))
        kiln_leave_kept();
    if (status == KILN_ERROR_OUT_OF_MEMORY)
        run->shortage = SHORT_OF_MEMORY;
    return status;
}

static kiln_status launch_kernel(Launch *launch, Footprint *footprint, char **states, Log *log) {
    kiln_status status = place(launch, footprint);
    if (status == KILN_OK)
        status = run_and_account(launch, states, log);
    kiln_status ended = kiln_end_placement(&launch->placement);
    launch->run->is_spoilt |= ended != KILN_OK;
    kiln_release_scratch(launch);
    return first_failure(ended, status);
}

static bool is_base_near(const Pieces *pieces, int base, Address pointer) {
    for (const Piece *piece = pieces->at; piece < pieces->at + pieces->count; piece++)
        if (piece->base == base && !span_is_empty(piece->hull) &&
            (piece->hull.begin < pointer || piece->hull.end - pointer > UINT32_MAX))
            return false;
    return true;
}

static bool are_offsets_short(const NestRun *run, const Stage *stage) {
    const kiln_rt_kernel *kernel = stage->kernel;
    if (!stage->is_known || looks_up(kernel))
        return false;
    for (const kiln_rt_relocation *move = kernel->relocations; move < kernel->relocations + kernel->relocation_count;
         move++) {
        Address pointer;
        memcpy(&pointer, kernel_args(run) + move->offset, sizeof pointer);
        pointer += kiln_stand_in_shift(stand_ins_of(run, stage), move->base);
        if (move->kind == KILN_RT_MOVE_POINTER && !is_base_near(&stage->footprint.pieces, move->base, pointer))
            return false;
    }
    return true;
}

static Variant variant_for(const NestRun *run, const Stage *stage, const Layout *layout) {
    Variant variant = layout->variant;
    variant.few_bins = stage->few_bins;
    variant.near = are_offsets_short(run, stage);
    return variant;
}

kiln_status kiln_check_support(const NestRun *run) {
    Layout layout;
    const Pipeline *pipeline;
    TRY(kiln_lay_out(run->nest, &run->shape, whole_nest(run), run->device, kiln_first_allowance(run), &layout));
    return run->device->ops->prepare(run->device, run->nest, run->main.kernel, variant_for(run, &run->main, &layout),
                                     &pipeline);
}

/* It holds no results, so the call need not hear of its failure again. */
static void leave_device(const Device *device) {
    Failure failure = *kiln_failure();
    kiln_finish_queued();
    Span rest = EVERYWHERE;
    for (MirrorRun run; (run = kiln_own_mirrors(rest)).count;) {
        rest.begin = run.at[0]->span.end;
        if (run.at[0]->device == device && run.at[0]->imported && !kiln_mirror_has_unsaved(run.at[0], EVERYWHERE))
            kiln_remove_own_mirrors(run.at[0]->span);
    }
    *kiln_failure() = failure;
}

kiln_status kiln_run_stage_on_device(NestRun *run, Stage *stage) {
    Device *device = run->device;
    Launch launch = {.run = run,
                     .stage = stage,
                     .guarded = run->layout.variant.probe_loops || looks_up(stage->kernel) || has_messages(run->nest)};
    Variant variant = variant_for(run, stage, &run->layout);
    TRY(device->ops->prepare(device, run->nest, stage->kernel, variant, &launch.pipeline));
    if (queued_on != device)
        TRY(kiln_finish_queued());
    bool had_queued = queued_on == device;
    queued_on = device;

    if (kiln_is_profiling)
        kiln_note_uploads(run, &stage->footprint);
    char *states = NULL;
    Log log = {0};
    kiln_status status = launch_kernel(&launch, &stage->footprint, &states, &log);
    if (status == KILN_OK) {
        kiln_stats.schedule = variant.schedule ? variant.schedule : kiln_stats.schedule;
        kiln_count_kernel(device->name, threads_in(run, whole_nest(run).end));
        status = kiln_play_stage_log(run, stage, &log, run->allowance.stack_bytes);
    }
    if (status == KILN_OK)
        kiln_fold_states(run, stage, states, run->layout.groups);
    if (status == KILN_ERROR_DEVICE && !run->is_spoilt && !had_queued)
        leave_device(device);
    free(states);
    free(log.at);
    return status;
}
