/* Chooses the group size and each thread's share. They depend only on the nest, its size and the device, so that sums
 * are grouped the same way in every run. */
#include "nests/nest.h"

enum {
    USUAL_GROUP = 256,
    SMALL_GROUP = 64,
    FEW_ITERATIONS = 4096, /* below this, small groups reach more cores */
    AMORTISING_ITEMS = 64, /* enough that a group's closing barriers no longer count */
    MOST_ITEMS = 1 << 20,
    CACHED_ITEMS = 256, /* a software driver runs a group's threads in turn, so what they touch must stay in cache */
    PASSES_FOR_EACH_ITEM = 2 /* the shader's own, beside the user's loops */
};

static kiln_status choose_group_size(const kiln_rt_nest *nest, uint64_t iterations, const Device *device,
                                     uint32_t *size) {
    uint64_t state_size = max_u64(nest->kernel.state_size, nest->survey ? nest->survey->state_size : 0);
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

kiln_status kiln_lay_out(const kiln_rt_nest *nest, const kiln_rt_shape *shape, const Device *device, bool singly,
                         Layout *layout) {
    uint64_t iterations = (uint64_t)shape->iterations;
    *layout = (Layout){.items = 1};
    TRY(choose_group_size(nest, iterations, device, &layout->variant.group_size));
    unsigned flags = nest->kernel.flags & (nest->survey ? nest->survey->flags : ~0u);
    uint64_t items =
        (flags & KILN_RT_BATCHED) && !singly ? batched_items(iterations, layout->variant.group_size, device) : 1;
    if (device->loop_limit) {
        uint64_t safe = safe_items(shape, device);
        layout->variant.probe_loops = safe == 0;
        if (shape->steps >= 0)
            items = max_u64(1, min_u64(items, safe));
    }
    uint64_t per_group = items * layout->variant.group_size;
    layout->items = (uint32_t)items;
    layout->groups = divide_up(iterations, per_group);
    layout->variant.wide = layout->groups * per_group > UINT32_MAX;
    return KILN_OK;
}
