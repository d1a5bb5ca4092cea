/* Cuts a range into slices whose data fits a device. All are found before any runs, so a refusal changes nothing. */
#include "nests/stages.h"

#include "memory/placement.h"

#include <inttypes.h>

/* A slice grows no further once it has this much data and this many threads: the host then copies one slice while the
 * device works on the other, and both find their bytes in a cache. */
#define ENOUGH_BYTES (4 * MIB)
enum {
    ENOUGH_THREADS = 1 << 18,
    ENOUGH_OVER_HALO = 16 /* times what one pass of the outermost loop needs */
};

typedef struct {
    NestRun *run;
    Stage *stage;
    uint64_t inner, end;
    uint64_t passes; /* of the outermost loop, in the latest slice */
    uint64_t enough_bytes;
} Cutter;

bool kiln_exceeds_limit(NestRun *run) {
    const Stage *stage = first_stage(run);
    uint64_t limit = kiln_environment()->memory_limit;
    if (kiln_environment()->slices)
        return true;
    if (limit == UINT64_MAX || run->device->imports || !stage->is_known || run->done != 0 || run->share)
        return false;
    return kiln_demand_of(&stage->footprint.pieces, stage->kernel->footprint.base_count).all > limit;
}

static Slice slice_of(const Cutter *cutter, uint64_t first, uint64_t passes) {
    uint64_t start = round_down(first, cutter->inner);
    return (Slice){first, start + min_u64(passes, divide_up(cutter->end - start, cutter->inner)) * cutter->inner};
}

static kiln_status measure(const Cutter *cutter, Slice slice, Demand *demand) {
    TRY(kiln_derive_stage(cutter->run, cutter->stage, slice));
    TRY(kiln_check_reach(cutter->run, cutter->stage));
    kiln_enter_kept(false);
    kiln_complete_for_device(&cutter->stage->footprint, &cutter->run->reachable);
    kiln_leave_kept();
    *demand = kiln_demand_of(&cutter->stage->footprint.pieces, cutter->stage->kernel->footprint.base_count);
    return KILN_OK;
}

/* A sixteenth of the memory is left for states, and an eighth each for a log and for stacks. */
static bool fits_with_ease(const NestRun *run, Demand demand) {
    const Device *device = run->device;
    uint64_t sixteenths = 15u - (has_messages(run->nest) ? 2 : 0) - (flags_of(run->nest) & KILN_RT_HAS_STACKS ? 2 : 0);
    return demand.all <= device->capacity / 16 * sixteenths && demand.largest <= device->largest_buffer;
}

static kiln_status check_one_pass(const NestRun *run, Demand demand) {
    const Device *device = run->device;
    bool is_one_range = demand.all <= device->capacity;
    if (is_one_range && demand.largest <= device->largest_buffer)
        return KILN_OK;
    const char *limit = is_one_range                                           ? "the largest allocation"
                        : device->capacity == kiln_environment()->memory_limit ? "KILN_MEMORY_LIMIT"
                                                                               : "its share of the device's memory";
    return FAIL(KILN_ERROR_OUT_OF_MEMORY,
                "out of device memory on %s: the %s at %s:%d cannot be sliced to fit, since even for one %s %" PRIu64
                " bytes are needed at once and %" PRIu64 " are available (%s); let each touch a shorter stretch of "
                "memory, or use KILN_DEVICE=vulkan,cpu",
                device->name, nest_noun(run->nest), run->nest->file, run->nest->line,
                is_grid(run->nest) ? "group" : "pass of its outermost loop", is_one_range ? demand.largest : demand.all,
                is_one_range ? device->largest_buffer : device->capacity, limit);
}

static kiln_status shrink(Cutter *cutter, uint64_t first, Demand *demand) {
    for (;; cutter->passes /= 2) {
        TRY(measure(cutter, slice_of(cutter, first, cutter->passes), demand));
        if (fits_with_ease(cutter->run, *demand))
            return KILN_OK;
        if (cutter->passes == 1)
            return check_one_pass(cutter->run, *demand);
    }
}

static kiln_status grow(Cutter *cutter, uint64_t first, Demand demand) {
    for (Slice slice; (slice = slice_of(cutter, first, cutter->passes)).end < cutter->end; cutter->passes *= 2) {
        if (slice_size(slice) * kiln_environment()->slices >= whole_nest(cutter->run).end ||
            (demand.all >= cutter->enough_bytes && threads_in(cutter->run, slice_size(slice)) >= ENOUGH_THREADS))
            break;
        TRY(measure(cutter, slice_of(cutter, first, 2 * cutter->passes), &demand));
        if (!fits_with_ease(cutter->run, demand))
            break;
    }
    return KILN_OK;
}

kiln_status kiln_cut_to_fit(NestRun *run, Slice range, Cuts *cuts) {
    Cutter cutter = {run, run->only_surveys ? &run->survey : &run->main, inner_iterations(run), range.end, 1, 0};
    for (uint64_t first = range.first; first < range.end;) {
        Demand demand;
        TRY(shrink(&cutter, first, &demand));
        if (first == range.first)
            cutter.enough_bytes = max_u64(ENOUGH_BYTES, ENOUGH_OVER_HALO * demand.all);
        TRY(grow(&cutter, first, demand));
        first = slice_of(&cutter, first, cutter.passes).end;
        PUSH(*cuts, first);
    }
    return KILN_OK;
}
