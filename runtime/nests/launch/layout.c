/* Chooses the group size and each thread's share. They depend only on the nest, its size and the device, so that sums
 * are grouped the same way in every run. */
#include "nests/launch/schedule.h"
#include "nests/stages.h"

#include <inttypes.h>
#include <string.h>

#define MOST_STACK_MEMORY (512 * MIB)

enum {
    USUAL_GROUP = 256,
    SMALL_GROUP = 64,
    FEW_ITERATIONS = 4096, /* below this, small groups reach more cores */
    AMORTISING_ITEMS = 64, /* enough that a group's closing barriers no longer count */
    MOST_ITEMS = 1 << 20,
    CACHED_ITEMS = 256, /* a software driver runs a group's threads in turn, so what they touch must stay in cache */
    MOST_GROUPS_AT_ONCE = 65535, /* that every device takes in one dispatch */
    PASSES_FOR_EACH_ITEM = 2     /* the shader's own, beside the user's loops */
};

static kiln_status choose_group_size(const kiln_rt_nest *nest, uint64_t iterations, const Device *device,
                                     uint32_t *size) {
    uint64_t state_size = largest_state(nest);
    *size = iterations < FEW_ITERATIONS ? SMALL_GROUP : USUAL_GROUP;
    while (*size && (*size > device->largest_group || *size * state_size + KILN_RT_BIN_BYTES > device->shared_bytes))
        *size /= 2;
    if (*size == 0)
        return FAIL(
            KILN_ERROR_UNSUPPORTED,
            "the reductions of the loop at %s:%d need %llu bytes of shared memory, and %s has %u; reduce less in one "
            "loop, or use KILN_DEVICE=vulkan,cpu",
            nest->file, nest->line, (unsigned long long)state_size + KILN_RT_BIN_BYTES, device->name,
            device->shared_bytes);
    return KILN_OK;
}

/* Few groups leave little to fold, but there must be enough to fill the device. */
static uint64_t batched_items(uint64_t iterations, uint32_t group_size, const Device *device) {
    bool is_software = device->kind == DEVICE_SOFTWARE;
    uint64_t fewest_groups = is_software ? 32 : 256, most_groups = is_software ? 256 : 1024;
    uint64_t items = max_u64(divide_up(iterations, group_size * most_groups),
                             min_u64(iterations / (group_size * fewest_groups), AMORTISING_ITEMS));
    return min_u64(items, is_software ? CACHED_ITEMS : MOST_ITEMS);
}

/* How many iterations a thread can take and be sure of staying under the limit. A driver also counts the pass that
 * finds a loop finished, so half of the limit is held back. */
static uint64_t safe_items(const kiln_rt_shape *shape, const Device *device) {
    return shape->steps >= 0 ? (uint64_t)(0.5 * device->loop_limit / (shape->steps + (double)PASSES_FOR_EACH_ITEM)) : 0;
}

static kiln_status check_group(const kiln_rt_shape *shape, const Device *device) {
    if (shape->group_threads > device->largest_group)
        return FAIL(KILN_ERROR_LIMIT,
                    "the launch asks for %" PRId64 " threads in a group, and the limit of %s is %u; use more groups of "
                    "fewer threads, or KILN_DEVICE=vulkan,cpu",
                    shape->group_threads, device->name, device->largest_group);
    if (shape->shared_bytes > device->shared_bytes)
        return FAIL(KILN_ERROR_LIMIT,
                    "the launch asks for %" PRId64 " bytes of shared memory in a group, and the limit of %s is %u; use "
                    "smaller tiles or groups, or KILN_DEVICE=vulkan,cpu",
                    shape->shared_bytes, device->name, device->shared_bytes);
    return KILN_OK;
}

static uint64_t stack_memory(const Device *device) {
    return min_u64(min_u64(device->capacity / 8, device->largest_buffer), MOST_STACK_MEMORY);
}

static kiln_status lay_out_grid(const kiln_rt_shape *shape, const Device *device, Layout *layout) {
    TRY(check_group(shape, device));
    layout->variant.group_size = (uint32_t)shape->group_threads;
    memcpy(layout->variant.constants, shape->constants, sizeof shape->constants);
    layout->group_iterations = layout->items = 1;
    return KILN_OK;
}

static kiln_status lay_out_loops(const kiln_rt_nest *nest, const kiln_rt_shape *shape, uint64_t iterations,
                                 const Device *device, bool singly, Layout *layout) {
    uint32_t *group_size = &layout->variant.group_size;
    TRY(choose_group_size(nest, iterations, device, group_size));
    while (*group_size > 1 && layout->thread_bytes > stack_memory(device) / *group_size)
        *group_size /= 2;
    unsigned flags = nest->kernel.flags & (nest->survey ? nest->survey->flags : ~0u);
    uint64_t items = (flags & KILN_RT_BATCHED) && !singly ? batched_items(iterations, *group_size, device) : 1;
    if (device->loop_limit && shape->steps >= 0)
        items = max_u64(1, min_u64(items, safe_items(shape, device)));
    layout->items = (uint32_t)items;
    layout->group_iterations = items * *group_size;
    return KILN_OK;
}

static kiln_status limit_groups_in_flight(const kiln_rt_nest *nest, const Device *device, Layout *layout) {
    uint64_t group_size = layout->variant.group_size, available = min_u64(device->capacity, device->largest_buffer);
    if (layout->thread_bytes > available / group_size)
        return FAIL(KILN_ERROR_OUT_OF_MEMORY,
                    "out of device memory on %s: the stacks of the %s at %s:%d need %" PRIu64
                    " bytes for each of %" PRIu64 " threads at once, and %" PRIu64
                    " are available; lower KILN_STACK_SIZE, use smaller groups or local "
                    "arrays, or use KILN_DEVICE=vulkan,cpu",
                    device->name, nest_noun(nest), nest->file, nest->line, layout->thread_bytes, group_size, available);
    uint64_t groups = max_u64(stack_memory(device) / (layout->thread_bytes * group_size), 1);
    layout->groups_in_flight = min_u64(min_u64(groups, MOST_GROUPS_AT_ONCE), layout->groups);
    return KILN_OK;
}

kiln_status kiln_lay_out(const kiln_rt_nest *nest, const kiln_rt_shape *shape, Slice slice, const Device *device,
                         Allowance allowance, Layout *layout) {
    *layout = (Layout){.thread_bytes = allowance.stack_bytes};
    if (flags_of(nest) & KILN_RT_HAS_STACKS)
        layout->thread_bytes += nest->frame_bytes;
    bool is_scheduled = kiln_schedule(nest, shape, slice, device, layout);
    if (!is_scheduled) {
        TRY(is_grid(nest) ? lay_out_grid(shape, device, layout)
                          : lay_out_loops(nest, shape, slice_size(slice), device, allowance.singly, layout));
        layout->groups = divide_up(slice_size(slice), layout->group_iterations);
    }
    layout->groups_in_flight = layout->groups;
    /* A schedule's own loops may double the passes. */
    layout->variant.probe_loops = device->loop_limit && safe_items(shape, device) <= is_scheduled;
    layout->variant.wide = slice.first + layout->groups * layout->group_iterations > UINT32_MAX;
    return layout->thread_bytes ? limit_groups_in_flight(nest, device, layout) : KILN_OK;
}
