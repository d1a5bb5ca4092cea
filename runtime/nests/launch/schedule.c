/* Chooses among the schedules that a shader holds. Rows change how a sum is grouped, so whether they are taken depends
 * on the whole nest, not on the slice. */
#include "nests/launch/schedule.h"

#define LEAST_USE 0.7 /* of the places in a nest's tiles */

enum {
    LEAST_ROW = 64, /* passes, on a GPU */
    LEAST_SOFTWARE_ROW = 1024,
    PASSES_FOR_A_THREAD = 4, /* so that the barriers at a row's end count for little */
    PASSES_FOR_A_SOFTWARE_THREAD = 256,
    LARGEST_ROW_GROUP = 256,
    SMALLEST_GROUP = 32
};

/* Threads that keep a device busy. Vulkan does not tell how many cores it has. */
static uint64_t threads_to_fill(const Device *device) {
    return device->kind == DEVICE_SOFTWARE ? 1024 : device->kind == DEVICE_DISCRETE ? 16384 : 4096;
}

/* In the last two parallel loops. Whatever lies outside them makes planes. */
typedef struct {
    uint64_t columns, rows, planes;
} Cuboid;

/* Zeros if the slice is no such cuboid. */
static Cuboid cuboid_of(const kiln_rt_shape *shape, Slice slice) {
    uint64_t columns = (uint64_t)shape->row_length, rows = (uint64_t)shape->plane_rows;
    uint64_t unit = max_u64(columns, 1) * max_u64(rows, 1), count = slice_size(slice) / unit;
    if (slice.first % unit || slice.end % unit)
        return (Cuboid){0};
    return !columns ? (Cuboid){count, 1, 1} : !rows ? (Cuboid){columns, count, 1} : (Cuboid){columns, rows, count};
}

static uint64_t count_tiles(const kiln_rt_nest *nest, Cuboid cuboid) {
    return divide_up(cuboid.columns, nest->tile_width) * divide_up(cuboid.rows, nest->tile_height) * cuboid.planes;
}

/* A load that a tile shares is known to be written by none only if two iterations make it. */
static bool can_tile(const kiln_rt_nest *nest, const kiln_rt_shape *shape, Slice slice, const Device *device) {
    if (!(flags_of(nest) & KILN_RT_HAS_TILES) || nest->tile_threads > device->largest_group ||
        shape->iterations > INT32_MAX / 2)
        return false;
    Cuboid whole = cuboid_of(shape, (Slice){0, (uint64_t)shape->iterations});
    return cuboid_of(shape, slice).planes > 0 && whole.columns > 1 && (whole.rows > 1 || !shape->row_length);
}

static bool do_tiles_pay(const kiln_rt_nest *nest, const kiln_rt_shape *shape, Slice slice, const Device *device) {
    uint64_t tiles = can_tile(nest, shape, slice, device) ? count_tiles(nest, cuboid_of(shape, slice)) : 0;
    return tiles * nest->tile_threads >= threads_to_fill(device) &&
           (double)slice_size(slice) >= LEAST_USE * (double)(tiles * nest->tile_width * nest->tile_height);
}

static bool do_rows_pay(const kiln_rt_nest *nest, const kiln_rt_shape *shape, const Device *device) {
    uint64_t iterations = (uint64_t)shape->iterations;
    if (device->kind == DEVICE_SOFTWARE) /* whose threads are a core's vector lanes, and never coalesce */
        return shape->row_passes >= (double)LEAST_SOFTWARE_ROW && iterations < threads_to_fill(device) / 4;
    if (shape->row_passes < (double)LEAST_ROW)
        return false;
    if (flags_of(nest) & KILN_RT_ROWS_BEAT_TILES)
        return true;
    bool has_tiles = do_tiles_pay(nest, shape, (Slice){0, iterations}, device);
    return !has_tiles && (flags_of(nest) & KILN_RT_ROWS_COALESCE || iterations < threads_to_fill(device));
}

static kiln_rt_schedule choose(const kiln_rt_nest *nest, const kiln_rt_shape *shape, Slice slice,
                               const Device *device) {
    const Environment *environment = kiln_environment();
    bool has_rows = flags_of(nest) & KILN_RT_HAS_ROWS;
    if (!environment->forces_schedule)
        return has_rows && do_rows_pay(nest, shape, device) ? KILN_RT_IN_ROWS
               : do_tiles_pay(nest, shape, slice, device)   ? KILN_RT_IN_TILES
                                                            : KILN_RT_PLAINLY;
    bool is_possible = environment->schedule == KILN_RT_IN_ROWS ? has_rows : can_tile(nest, shape, slice, device);
    return is_possible ? environment->schedule : KILN_RT_PLAINLY;
}

static uint32_t threads_for_a_row(const kiln_rt_shape *shape, const Device *device) {
    double passes = device->kind == DEVICE_SOFTWARE ? PASSES_FOR_A_SOFTWARE_THREAD : PASSES_FOR_A_THREAD;
    uint32_t threads = (uint32_t)max_u64(device->subgroup_size, SMALLEST_GROUP);
    while (2 * threads <= min_u64(LARGEST_ROW_GROUP, device->largest_group) &&
           2.0 * threads * passes <= shape->row_passes)
        threads *= 2;
    return threads;
}

bool kiln_schedule(const kiln_rt_nest *nest, const kiln_rt_shape *shape, Slice slice, const Device *device,
                   Layout *layout) {
    kiln_rt_schedule schedule = layout->variant.schedule = choose(nest, shape, slice, device);
    if (schedule == KILN_RT_PLAINLY)
        return false;
    bool is_tiled = schedule == KILN_RT_IN_TILES;
    layout->variant.group_size = is_tiled ? nest->tile_threads : threads_for_a_row(shape, device);
    layout->groups = is_tiled ? count_tiles(nest, cuboid_of(shape, slice)) : slice_size(slice);
    layout->group_iterations = divide_up(slice_size(slice), layout->groups);
    layout->items = 1;
    return true;
}
