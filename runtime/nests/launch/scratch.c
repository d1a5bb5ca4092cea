/* What abi.h promises a shader beside the user's data: arguments, the control block, states, the log and stacks. */
#include "base/stats.h"
#include "nests/launch/launch.h"

#include <stdlib.h>
#include <string.h>

enum { SECTION_ALIGNMENT = 64 };

static uint64_t states_size(const Launch *launch) {
    return launch->run->layout.groups * launch->stage->kernel->state_size;
}

static uint64_t prefixes_size(const NestRun *run) {
    return run->prefixes && run->nest->survey ? run->layout.groups * run->nest->survey->state_size : 0;
}

static void relocate_args(Launch *launch) {
    const kiln_rt_kernel *kernel = launch->stage->kernel;
    unsigned size = launch->run->nest->device_args_size;
    launch->args = kiln_zeroed(1, size);
    if (size)
        memcpy(launch->args, kernel_args(launch->run), size);
    for (int i = 0; i < kernel->relocation_count; i++) {
        const kiln_rt_relocation *relocation = &kernel->relocations[i];
        Address value, shift = kiln_base_shift(&launch->placement, relocation->base) +
                               kiln_stand_in_shift(stand_ins_of(launch->run, launch->stage), relocation->base);
        memcpy(&value, launch->args + relocation->offset, sizeof value);
        value = relocation->kind == KILN_RT_STORE_SHIFT ? shift : value ? value + shift : 0;
        memcpy(launch->args + relocation->offset, &value, sizeof value);
    }
}

static kiln_status allocate(const Launch *launch, uint64_t size, Buffer *buffer) {
    return size ? kiln_house_scratch(&launch->placement.housing, size, buffer) : KILN_OK;
}

static kiln_status allocate_sections(Launch *launch) {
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
        TRY(allocate(launch, max_u64(states_size(launch) * run->layout.variant.group_size, 1), &run->thread_prefixes));
    return allocate(launch, scratch->size, &scratch->buffer);
}

static kiln_status allocate_extras(Launch *launch) {
    const NestRun *run = launch->run;
    const Layout *layout = &run->layout;
    Scratch *scratch = &launch->scratch;
    TRY(allocate(launch, run->allowance.log_records * sizeof(kiln_rt_record), &scratch->log));
    TRY(allocate(launch, layout->groups_in_flight * layout->variant.group_size * layout->thread_bytes,
                 &scratch->stacks));
    uint64_t workspace_bytes = has_workspace(run->nest) ? run->nest->workspace(run->args) : 0;
    TRY(allocate(launch, round_up(min_u64(workspace_bytes, ADDRESS_END), SECTION_ALIGNMENT), &scratch->workspace));
    return workspace_bytes ? run->device->ops->clear(run->device, scratch->workspace) : KILN_OK;
}

static kiln_status fill_sections(const Launch *launch) {
    const NestRun *run = launch->run;
    const Scratch *scratch = &launch->scratch;
    Address address = scratch->buffer.address;
    kiln_rt_control control = {.range_count = launch->placement.ranges.count,
                               .ranges = address + scratch->ranges,
                               .states = address + scratch->states,
                               .group_prefixes = address + scratch->prefixes,
                               .thread_prefixes = run->thread_prefixes.address,
                               .log_room = (uint32_t)run->allowance.log_records,
                               .log = scratch->log.address,
                               .stacks = scratch->stacks.address,
                               .stack_bytes = run->layout.thread_bytes,
                               .workspace = scratch->workspace.address};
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

kiln_status kiln_prepare_scratch(Launch *launch) {
    const NestRun *run = launch->run;
    relocate_args(launch);
    if (!launch->guarded && pushes_args(launch) && !launch->stage->kernel->state_size && !run->nest->survey &&
        !run->layout.thread_bytes && !has_workspace(run->nest))
        return KILN_OK;
    TRY(allocate_sections(launch));
    TRY(allocate_extras(launch));
    return fill_sections(launch);
}

static void receive(void *context, Span on_host, const char *bytes) {
    (void)context;
    memcpy(pointer_to(on_host.begin), bytes, span_size(on_host));
}

static kiln_status download(Device *device, const Transfer *transfers, size_t count) {
    double started = kiln_clock();
    kiln_status status = count ? device->ops->download(device, transfers, count, receive) : KILN_OK;
    kiln_stats.totals.compute_ms += kiln_clock() - started;
    return status;
}

kiln_status kiln_read_results(Launch *launch, char **states) {
    Buffer buffer = launch->scratch.buffer;
    uint64_t size = states ? states_size(launch) : 0;
    Transfer transfers[2];
    size_t count = 0;
    if (launch->guarded)
        transfers[count++] =
            (Transfer){buffer.block, buffer.address, .on_host = span_at(&launch->control, sizeof launch->control)};
    if (size) {
        *states = kiln_zeroed(1, size);
        transfers[count++] =
            (Transfer){buffer.block, buffer.address + launch->scratch.states, .on_host = span_at(*states, size)};
    }
    return download(launch->run->device, transfers, count);
}

kiln_status kiln_read_log(const Launch *launch, Log *log) {
    size_t count = min_u64(launch->control.log_count, launch->run->allowance.log_records);
    if (count == 0)
        return KILN_OK;
    RESERVE(*log, count);
    Buffer buffer = launch->scratch.log;
    Transfer transfer = {buffer.block, buffer.address, .on_host = span_at(log->at, count * sizeof *log->at)};
    TRY(download(launch->run->device, &transfer, 1));
    log->count = count;
    return KILN_OK;
}

void kiln_release_scratch(Launch *launch) {
    Device *device = launch->run->device;
    device->ops->release(device, &launch->scratch.buffer);
    device->ops->release(device, &launch->scratch.log);
    device->ops->release(device, &launch->scratch.stacks);
    device->ops->release(device, &launch->scratch.workspace);
    free(launch->args);
}
