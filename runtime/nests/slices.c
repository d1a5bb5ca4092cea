/* Runs a range of iterations on one device: whole if it can, and else in slices that fit its memory and its log. */
#include "nests/stages.h"

#include "memory/departures.h"
#include "memory/housing.h"

#include <stdlib.h>

/* The CPU's threads print between slices, which start small in case each iteration prints much. */
enum { FIRST_PRINTING_THREADS = 256, MOST_PRINTING_THREADS = 1 << 18, FEWEST_PRINTING_ITERATIONS = 16 };

typedef struct {
    NestRun *run;
    Slice range;
    uint64_t most_for_log, most_for_memory; /* iterations */
    Cuts cuts;                              /* while it streams */
    size_t next_cut;
} Slicer;

static bool can_be_cut(const NestRun *run) { return !has_workspace(run->nest); }

static uint64_t iterations_for(const NestRun *run, uint64_t threads) {
    return max_u64(threads / threads_in(run, 1), FEWEST_PRINTING_ITERATIONS);
}

static bool prints_on_cpu(const NestRun *run) {
    return !run->device && !run->only_surveys && can_be_cut(run) && kiln_prints(run->nest);
}

static bool needs_scan_plan(const NestRun *run) { return run->nest->survey && !run->scan && !run->only_surveys; }

static kiln_status run_slice(NestRun *run, Slice slice) {
    run->slice = slice;
    kiln_status status;
    do {
        run->shortage = SHORT_OF_NOTHING;
        if (run->device)
            TRY(kiln_lay_out(run->nest, &run->shape, slice, run->device, run->allowance, &run->layout));
        status = run->nest->survey ? kiln_run_scan_slice(run) : kiln_run_stage(run, &run->main);
    } while (status != KILN_OK && kiln_allow_more(run));
    return status;
}

static Slice next_slice(Slicer *slicer) {
    uint64_t first = slicer->run->done, end = slicer->range.end;
    while (slicer->next_cut < slicer->cuts.count && slicer->cuts.at[slicer->next_cut] <= first)
        slicer->next_cut++;
    if (slicer->next_cut < slicer->cuts.count)
        end = slicer->cuts.at[slicer->next_cut];
    return (Slice){first, first + min_u64(end - first, min_u64(slicer->most_for_log, slicer->most_for_memory))};
}

static kiln_status begin_streaming(Slicer *slicer) {
    NestRun *run = slicer->run;
    if (needs_scan_plan(run))
        TRY(kiln_plan_scan(run));
    if (run->why)
        return KILN_OK;
    if (run->scan)
        kiln_swap_scan_total(run);
    kiln_status status = kiln_cut_to_fit(run, (Slice){run->done, slicer->range.end}, &slicer->cuts);
    if (run->scan)
        kiln_swap_scan_total(run);
    run->streams = status == KILN_OK;
    return status;
}

/* Whole passes of the outermost loop have the tighter footprints. */
static uint64_t half_of(const NestRun *run, Slice slice) {
    uint64_t half = slice_size(slice) / 2, inner = inner_iterations(run);
    return slice_size(slice) > inner ? max_u64(round_down(half, inner), inner) : half;
}

/* Or the smaller slices would settle in the mirrors that were too large. */
static kiln_status empty_device(const NestRun *run) {
    if (has_company(run))
        return kiln_evict_all(run->device);
    kiln_enter_kept(false);
    kiln_status status = kiln_evict_all(run->device);
    kiln_leave_kept();
    return status;
}

/* Gives the failure back unless smaller slices may cure it. */
static kiln_status cut_smaller(Slicer *slicer, Slice slice, kiln_status failure) {
    NestRun *run = slicer->run;
    if (!can_be_cut(run) || run->is_spoilt)
        return failure;
    if (run->shortage == SHORT_OF_LOG && slice_size(slice) > 1) {
        slicer->most_for_log = half_of(run, slice);
        return KILN_OK;
    }
    if (run->shortage != SHORT_OF_MEMORY || slice_size(slice) <= inner_iterations(run))
        return failure;
    TRY(empty_device(run));
    if (!run->streams)
        return begin_streaming(slicer);
    slicer->most_for_memory = half_of(run, slice);
    return KILN_OK;
}

static kiln_status go_past(Slicer *slicer, Slice slice) {
    NestRun *run = slicer->run;
    run->done = slice.end;
    if (run->done == slicer->range.end)
        return KILN_OK;
    uint64_t most = run->device ? slice_size(slicer->range) : iterations_for(run, MOST_PRINTING_THREADS);
    if (slicer->most_for_log < most && run->logged < kiln_most_log_records(run->device) / 4)
        slicer->most_for_log *= 2;
    if (!run->only_surveys)
        kiln_report_progress(&run->progress, run->done);
    return run->streams ? kiln_pass_on(run->device) : KILN_OK;
}

static kiln_status run_slices(Slicer *slicer) {
    NestRun *run = slicer->run;
    if (run->device && can_be_cut(run) && slice_size(slicer->range) > inner_iterations(run) && !run->why &&
        kiln_exceeds_limit(run))
        TRY(begin_streaming(slicer));
    while (run->done < slicer->range.end && !run->why) {
        Slice slice = next_slice(slicer);
        if (needs_scan_plan(run) && !is_whole(run, slice)) {
            TRY(kiln_plan_scan(run));
            continue;
        }
        kiln_status status = run_slice(run, slice);
        if (!run->why)
            TRY(status == KILN_OK ? go_past(slicer, slice) : cut_smaller(slicer, slice, status));
    }
    return KILN_OK;
}

kiln_status kiln_run_range(NestRun *run, Slice range) {
    Slicer slicer = {.run = run, .range = range, .most_for_log = UINT64_MAX, .most_for_memory = UINT64_MAX};
    if (prints_on_cpu(run))
        slicer.most_for_log = iterations_for(run, FIRST_PRINTING_THREADS);
    run->done = range.first;
    run->allowance = kiln_first_allowance(run);
    kiln_status status = run_slices(&slicer);
    free(slicer.cuts.at);
    if (!run->streams)
        return status;
    run->streams = false;
    kiln_status arrived = kiln_end_departures(run->device);
    run->is_spoilt |= arrived != KILN_OK;
    return first_failure(arrived, status);
}
