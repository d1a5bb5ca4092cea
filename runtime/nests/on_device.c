/* One stage of a nest on a device with its own memory: place the data, hand the shader what abi.h promises it, and wait
 * only if the host needs states or must check for a fault. */
#include "base/stats.h"
#include "memory/placement.h"
#include "nests/nest.h"

#include <stdlib.h>
#include <string.h>

enum { SECTION_ALIGNMENT = 64 };

/* One buffer holds all that a kernel gets besides its push constants. The control block is first, and all that comes
 * before the states is uploaded. */
typedef struct {
    uint64_t args, ranges, prefixes, states, size; /* offsets */
    Buffer buffer;
} Scratch;

typedef struct {
    NestRun *run;
    const Stage *stage;
    bool guarded;
    const Pipeline *pipeline;
    Placement placement;
    Scratch scratch;
    char *args; /* relocated */
} Launch;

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

static bool pushes_args(const Launch *launch) { return launch->run->nest->device_args_size <= KILN_RT_PUSHED_ARGS; }
static uint64_t states_size(const Launch *launch) {
    return launch->run->layout.groups * launch->stage->kernel->state_size;
}

static uint64_t prefixes_size(const NestRun *run) {
    return run->prefixes ? run->layout.groups * run->nest->survey->state_size : 0;
}

static void relocate_args(Launch *launch) {
    const kiln_rt_kernel *kernel = launch->stage->kernel;
    unsigned size = launch->run->nest->device_args_size;
    launch->args = kiln_zeroed(1, size);
    if (size)
        memcpy(launch->args, launch->run->args, size);
    for (int i = 0; i < kernel->relocation_count; i++) {
        const kiln_rt_relocation *relocation = &kernel->relocations[i];
        Address value, shift = kiln_base_shift(&launch->placement, relocation->base);
        memcpy(&value, launch->args + relocation->offset, sizeof value);
        value = relocation->kind == KILN_RT_STORE_SHIFT ? shift : value ? value + shift : 0;
        memcpy(launch->args + relocation->offset, &value, sizeof value);
    }
}

static kiln_status allocate_scratch(Launch *launch) {
    NestRun *run = launch->run;
    Scratch *scratch = &launch->scratch;
    scratch->args = round_up(sizeof(kiln_rt_control), SECTION_ALIGNMENT);
    scratch->ranges =
        scratch->args + (pushes_args(launch) ? 0 : round_up(run->nest->device_args_size, SECTION_ALIGNMENT));
    scratch->prefixes =
        scratch->ranges + round_up(launch->placement.ranges.count * sizeof(kiln_rt_range), SECTION_ALIGNMENT);
    scratch->states = scratch->prefixes + round_up(prefixes_size(run), SECTION_ALIGNMENT);
    scratch->size = scratch->states + round_up(states_size(launch), SECTION_ALIGNMENT);
    if (launch->stage == &run->survey)
        TRY(kiln_house_scratch(&launch->placement.housing,
                               max_u64(states_size(launch) * run->layout.variant.group_size, 1),
                               &run->thread_prefixes));
    return kiln_house_scratch(&launch->placement.housing, scratch->size, &scratch->buffer);
}

static kiln_status fill_scratch(const Launch *launch) {
    const NestRun *run = launch->run;
    const Scratch *scratch = &launch->scratch;
    Address address = scratch->buffer.address;
    kiln_rt_control control = {.range_count = launch->placement.ranges.count,
                               .ranges = address + scratch->ranges,
                               .states = address + scratch->states,
                               .group_prefixes = address + scratch->prefixes,
                               .thread_prefixes = run->thread_prefixes.address};
    char *bytes = kiln_zeroed(1, scratch->states);
    memcpy(bytes, &control, sizeof control);
    if (!pushes_args(launch))
        memcpy(bytes + scratch->args, launch->args, run->nest->device_args_size);
    if (control.range_count)
        memcpy(bytes + scratch->ranges, launch->placement.ranges.at, control.range_count * sizeof(kiln_rt_range));
    if (run->prefixes)
        memcpy(bytes + scratch->prefixes, run->prefixes, prefixes_size(run));
    Transfer transfer = {scratch->buffer.block, address, .on_host = span_at(bytes, scratch->states)};
    kiln_status status = run->device->ops->upload(run->device, &transfer, 1);
    free(bytes);
    return status;
}

static kiln_status dispatch(Launch *launch) {
    const NestRun *run = launch->run;
    bool needs_scratch =
        launch->guarded || !pushes_args(launch) || launch->stage->kernel->state_size || run->nest->survey;
    relocate_args(launch);
    if (needs_scratch) {
        TRY(allocate_scratch(launch));
        TRY(fill_scratch(launch));
    }
    Address scratch = launch->scratch.buffer.address, args = scratch + launch->scratch.args;
    Dispatch work = {.pipeline = launch->pipeline,
                     .header = {.end = (uint64_t)run->shape.iterations,
                                .control = needs_scratch ? scratch : run->device->idle_control,
                                .items = run->layout.items},
                     .groups = run->layout.groups,
                     .pushed = pushes_args(launch) ? launch->args : (const void *)&args,
                     .pushed_size = pushes_args(launch) ? run->nest->device_args_size : sizeof args};
    double started = kiln_clock();
    kiln_status status = run->device->ops->dispatch(run->device, &work);
    kiln_stats.totals.compute_ms += kiln_clock() - started;
    return status;
}

static void receive(void *context, Span on_host, const char *bytes) {
    (void)context;
    memcpy(pointer_to(on_host.begin), bytes, span_size(on_host));
}

static kiln_status explain_fault(const NestRun *run, const kiln_rt_control *control) {
    const kiln_rt_nest *nest = run->nest;
    if (control->fault == KILN_RT_FAULT_LOOP_LIMIT)
        return FAIL(KILN_ERROR_LIMIT,
                    "the loop at %s:%d meets the loop limit of %s, whose driver stops an iteration's inner loops after "
                    "%u passes; "
                    "its results were discarded; use a newer driver, or KILN_DEVICE=vulkan,cpu",
                    nest->file, nest->line, run->device->name, run->device->loop_limit);
    kiln_describe_failure(
        "on %s, the loop at %s:%d followed a pointer that leads outside every known range; its results were "
        "discarded; call kiln_keep on the memory that it points to, or declare that with KILN_EXTENT",
        run->device->name, nest->file, nest->line);
    kiln_failure()->file = nest->file;
    kiln_failure()->line = control->fault_line ? (int)control->fault_line : nest->line;
    return KILN_ERROR_RANGE;
}

static kiln_status collect(const Launch *launch) {
    const Scratch *scratch = &launch->scratch;
    uint64_t size = states_size(launch);
    kiln_rt_control control = {0};
    char *states = size ? kiln_zeroed(1, size) : NULL;
    Transfer transfers[2];
    size_t count = 0;
    if (launch->guarded)
        transfers[count++] =
            (Transfer){scratch->buffer.block, scratch->buffer.address, .on_host = span_at(&control, sizeof control)};
    if (size)
        transfers[count++] = (Transfer){scratch->buffer.block, scratch->buffer.address + scratch->states,
                                        .on_host = span_at(states, size)};
    double started = kiln_clock();
    kiln_status status =
        count ? launch->run->device->ops->download(launch->run->device, transfers, count, receive) : KILN_OK;
    kiln_stats.totals.compute_ms += kiln_clock() - started;
    if (status == KILN_OK && control.fault)
        status = explain_fault(launch->run, &control);
    if (status == KILN_OK)
        kiln_fold_states(launch->run, launch->stage, states, launch->run->layout.groups);
    free(states);
    return status;
}

static kiln_status place_and_run(Launch *launch, Footprint *footprint) {
    kiln_complete_for_device(footprint);
    TRY(kiln_place(&launch->placement, launch->run->device, &footprint->pieces,
                   launch->stage->kernel->footprint.base_count, launch->guarded));
    TRY(dispatch(launch));
    kiln_status status = collect(launch);
    /* Writes that cannot be undone stand even if the device fails, so that no other device starts from half of them. */
    if (status == KILN_OK || !launch->guarded) {
        kiln_commit_placement(&launch->placement);
        return status;
    }
    kiln_status undone = kiln_undo_placement(&launch->placement);
    return first_failure(undone, status);
}

kiln_status kiln_run_stage_on_device(NestRun *run, Stage *stage) {
    Device *device = run->device;
    Launch launch = {.run = run, .stage = stage, .guarded = run->layout.variant.probe_loops || looks_up(stage->kernel)};
    Variant variant = run->layout.variant;
    variant.few_bins = stage->kernel->has_few_bins && stage->kernel->has_few_bins(run->args);
    TRY(device->ops->prepare(device, run->nest, stage->kernel, variant, &launch.pipeline));
    if (queued_on != device)
        TRY(kiln_finish_queued());
    queued_on = device;

    kiln_enter_kept(false);
    kiln_status status = place_and_run(&launch, &stage->footprint);
    status = first_failure(status, kiln_end_placement(&launch.placement));
    kiln_leave_kept();
    device->ops->release(device, &launch.scratch.buffer);
    free(launch.args);
    if (status == KILN_OK)
        kiln_count_kernel(device->name, (uint64_t)run->shape.iterations);
    return status;
}
