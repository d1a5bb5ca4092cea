/* Runs a nest the way that auto/choice.c picks, and tells it how long that took. */
#include "base/stats.h"
#include "devices/cpu/cpu.h"
#include "nests/auto.h"
#include "nests/auto/choice.h"
#include "nests/auto/gpu.h"
#include "nests/auto/histories.h"
#include "nests/auto/splitting.h"
#include "nests/split/cells.h"

#include <stdatomic.h>
#include <stdio.h>

enum { FEW_TERMS = 64, SHORT_SUM = 512 };

/* One run of a nest, from kiln_begin_choice on. */
typedef struct {
    const kiln_rt_nest *nest; /* null: there is none */
    History *history;
    Prospect prospect;
    bool is_chosen, is_split;
    Way way;
    double started;          /* 0: not timed */
    double download_seconds; /* expected, if it runs on the CPU */
    size_t depth;
} Attempt;

static _Thread_local Attempt attempt, running_as_written;
static _Thread_local Ledger ledger;

/* Since a sum is not left to timings, this is about where a kernel overtakes a chain of additions. */
static bool is_short_sum(const kiln_rt_nest *nest, const kiln_rt_shape *shape) {
    return nest->kernel.state_size && !has_only_a_kernel(nest) && shape->steps >= 0 && shape->iterations < SHORT_SUM &&
           work_of(shape) < 3 * TINY_WORK;
}

/* A sum keeps to its kernel, so that its last bits do not hang on timings. One that might be short need not. */
static bool needs_kernel(const kiln_rt_nest *nest, const kiln_rt_shape *shape) {
    if (has_only_a_kernel(nest))
        return true;
    if (nest->survey) /* it tells what to fetch, which spares fetching everything */
        return kiln_is_resident();
    return nest->kernel.state_size && !is_tiny(shape) && !is_short_sum(nest, shape) &&
           (shape->steps >= 0 || shape->iterations > FEW_TERMS);
}

static Prospect prospect_of(const kiln_rt_nest *nest, const kiln_rt_shape *shape) {
    double iterations = (double)shape->iterations;
    return (Prospect){.work = work_of(shape),
                      .threads = iterations * greater((double)shape->group_threads, 1),
                      .cores = lesser(iterations, kiln_cpu_threads()),
                      .is_open_ended = shape->steps < 0,
                      .needs_kernel = needs_kernel(nest, shape)};
}

/* Whole microseconds: a fraction would be printed in the user's locale. The trace speaks for a call's longest nest. */
static void explain(const Choice *choice) {
    if (!kiln_stats.timed || choice->cpu_seconds < kiln_stats.choice_seconds)
        return;
    kiln_stats.choice_seconds = choice->cpu_seconds;
    snprintf(kiln_stats.choice, sizeof kiln_stats.choice,
             choice->gpu_seconds > 0 ? "%s cpu_us=%.0f gpu_us=%.0f" : "%s cpu_us=%.0f", choice->why,
             lesser(1e6 * choice->cpu_seconds, 1e15), lesser(1e6 * choice->gpu_seconds, 1e15));
}

static void choose(Attempt *run, const GpuRates *gpu) {
    Choice choice = kiln_choose_way(run->history, &run->prospect, gpu, &ledger);
    explain(&choice);
    run->way = choice.way;
    run->is_split = choice.is_split;
    run->is_chosen = true;
    run->started = kiln_now();
}

static void start_timing_loop(const Attempt *run) {
    if (running_as_written.nest) /* this is inside another such loop */
        return;
    running_as_written = *run;
    kiln_needs_clearing_up = true;
}

/* The history is looked up anew: nests in the loop may have pushed it out. A shallower depth means a longjmp. */
static void stop_timing_loop(size_t depth) {
    const Attempt *run = &running_as_written;
    if (!run->nest || depth > run->depth)
        return;
    double seconds = kiln_now() - run->started;
    History *history = kiln_history_of(run->nest, run->prospect.work);
    if (depth == run->depth && history->round.way == AS_WRITTEN && history == run->history)
        kiln_note_time(history, &run->prospect, seconds);
    running_as_written.nest = NULL;
}

static bool goes_on_untimed(History *history, const kiln_rt_nest *nest) {
    if (history->untimed == 0 || kiln_stats.timed)
        return false;
    history->untimed--;
    attempt.nest = history->round.way == AS_WRITTEN ? NULL : nest;
    attempt.way = history->round.way;
    attempt.is_chosen = true;
    attempt.is_split = false;
    attempt.started = 0;
    return true;
}

bool kiln_begin_choice(const kiln_rt_nest *nest, const kiln_rt_shape *shape, size_t depth) {
    stop_timing_loop(depth);
    attempt.nest = NULL;
    attempt.depth = depth;
    if (shape->iterations <= 0 || kiln_is_resident())
        return false;
    if (is_short_sum(nest, shape))
        return true;
    History *history = kiln_history_of(nest, work_of(shape));
    if (goes_on_untimed(history, nest))
        return attempt.way == AS_WRITTEN;
    attempt = (Attempt){nest, history, prospect_of(nest, shape), .depth = depth};
    if (kiln_is_worth_weighing_gpu(&attempt.prospect, kiln_best_cpu_time(history, &attempt.prospect)))
        return false;
    choose(&attempt, NULL);
    if (attempt.way != AS_WRITTEN)
        return false;
    start_timing_loop(&attempt);
    attempt.nest = NULL;
    return true;
}

bool kiln_has_chosen_cpu(const kiln_rt_nest *nest) {
    return attempt.nest == nest && attempt.is_chosen && attempt.way != ON_GPU && !attempt.is_split;
}

void kiln_auto_call_ends(size_t depth) {
    stop_timing_loop(depth);
    kiln_close_ledger(&ledger, kiln_anything_is_kept());
}

static void warn_once(void) {
    static atomic_bool warned;
    if (!atomic_exchange(&warned, true))
        fprintf(stderr, "kiln: warning: the CPU takes over: %s\n", kiln_failure()->text);
}

bool kiln_may_prefer_gpu(const kiln_rt_nest *nest, const kiln_rt_shape *shape) {
    Prospect prospect = prospect_of(nest, shape);
    Device *gpu = NULL;
    double cpu_seconds = kiln_best_cpu_time(kiln_history_of(nest, prospect.work), &prospect);
    if (kiln_is_worth_weighing_gpu(&prospect, cpu_seconds) && kiln_may_use_gpu() && kiln_find_gpu(&gpu) != KILN_OK)
        warn_once();
    return gpu;
}

static void count_bytes(Prospect *prospect, const Pieces *pieces, const Device *gpu) {
    double all = 0, written = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        double bytes = (double)span_size(pieces->at[i].hull);
        all += bytes;
        written += piece_is_written(&pieces->at[i]) ? bytes : 0;
    }
    prospect->bytes_up = (double)kiln_bytes_to_upload(pieces, gpu);
    prospect->bytes_back = lesser(written, prospect->bytes_up);
    prospect->bytes_down = (double)kiln_bytes_to_download(pieces);
    prospect->bytes = all;
}

/* Kept data should stay where it is. Ranks have a GPU each. */
static bool may_split(const NestRun *run) {
    return kiln_may_be_divided(run) && !kiln_is_resident() && !kiln_anything_is_kept() && !kiln_nest_runner;
}

/* Returns the GPU, if one was weighed. */
static Device *choose_with_footprint(Attempt *chosen, NestRun *run) {
    const Footprint *footprint = &first_stage(run)->footprint;
    Device *gpu = NULL;
    if (kiln_is_resident()) /* kiln_begin_choice has not counted its time */
        kiln_is_worth_weighing_gpu(&chosen->prospect, kiln_best_cpu_time(chosen->history, &chosen->prospect));
    bool is_possible = !run->doubt && !kiln_unbounded_access(footprint) && !chosen->history->is_refused;
    if (is_possible && kiln_may_use_gpu() && kiln_find_gpu(&gpu) != KILN_OK)
        warn_once();
    GpuRates rates = kiln_gpu_rates();
    if (gpu) {
        count_bytes(&chosen->prospect, &footprint->pieces, gpu);
        chosen->prospect.partners = may_split(run) ? kiln_count_like_gpus() : 0;
        chosen->download_seconds = kiln_copying_time(&rates, chosen->prospect.bytes_down);
    }
    choose(chosen, gpu ? &rates : NULL);
    return gpu;
}

/* The statistics keep a run's phases apart, at the price of waiting for each. */
static kiln_status run_timed_on_gpu(const Attempt *chosen, NestRun *run, Device *gpu) {
    TRY(kiln_finish_queued());
    bool was_timed = kiln_stats.timed;
    kiln_call_stats before = kiln_stats.totals;
    kiln_stats.timed = true;
    kiln_status status = kiln_run_on(run, gpu);
    kiln_stats.timed = was_timed;
    if (status != KILN_OK)
        return status;
    const kiln_call_stats *after = &kiln_stats.totals;
    double seconds = (after->compute_ms - before.compute_ms) / 1e3;
    GpuRates rates = kiln_gpu_rates();
    kiln_learn_link(&rates, (double)(after->up_bytes - before.up_bytes), (after->upload_ms - before.upload_ms) / 1e3);
    kiln_learn_gpu(&rates, &chosen->prospect, seconds);
    kiln_store_gpu_rates(&rates);
    kiln_note_time(chosen->history, &chosen->prospect, seconds);
    return KILN_OK;
}

static kiln_status run_on_gpu(const Attempt *chosen, NestRun *run, Device *gpu) {
    return kiln_wants_gpu_timed(chosen->history) ? run_timed_on_gpu(chosen, run, gpu) : kiln_run_on(run, gpu);
}

static kiln_status run_split(const Attempt *chosen, NestRun *run) {
    Device *devices[MAX_TARGETS] = {0};
    int count = kiln_open_like_gpus(devices, MAX_TARGETS - 1) + 1; /* the last stays null, for the CPU */
    bool cpu_took_over = false;
    TRY(kiln_run_split(run, devices, count, &cpu_took_over));
    kiln_note_split(chosen->history, &chosen->prospect, kiln_now() - chosen->started);
    if (cpu_took_over) {
        warn_once();
        chosen->history->is_refused = true;
    }
    return KILN_OK;
}

static Crew crew_of(const Attempt *chosen, const kiln_rt_shape *shape) {
    if (chosen->way != ONE_CORE)
        return CREW_ALL;
    return chosen->started > 0 || shape->steps < 0 ? CREW_ALONE_AT_FIRST : CREW_ALONE;
}

static double time_without_download(const Attempt *chosen) {
    double seconds = kiln_now() - chosen->started;
    return greater(seconds - chosen->download_seconds, seconds / 8);
}

static kiln_status run_on_cpu(const Attempt *chosen, NestRun *run) {
    if (chosen->way == AS_WRITTEN) {
        start_timing_loop(chosen);
        return kiln_run_in_order(run, "small");
    }
    run->crew = crew_of(chosen, &run->shape);
    double set_up = chosen->started > 0 ? kiln_now() - chosen->started : 0;
    TRY(kiln_run_on(run, NULL));
    if (chosen->started > 0 && !run->why) {
        double seconds = time_without_download(chosen);
        kiln_note_set_up(chosen->history, set_up, seconds);
        kiln_note_time(chosen->history, &chosen->prospect, seconds);
    }
    return KILN_OK;
}

kiln_status kiln_run_automatically(NestRun *run) {
    Attempt chosen = attempt;
    attempt.nest = NULL;
    if (run->why)
        return KILN_OK;
    if (chosen.nest != run->nest)
        chosen = (Attempt){run->nest, kiln_history_of(run->nest, work_of(&run->shape)),
                           .prospect = prospect_of(run->nest, &run->shape), .depth = chosen.depth};
    Device *gpu = chosen.is_chosen ? NULL : choose_with_footprint(&chosen, run);
    if (chosen.way != ON_GPU && !chosen.is_split)
        return run_on_cpu(&chosen, run);
    kiln_status status = chosen.is_split ? run_split(&chosen, run) : run_on_gpu(&chosen, run, gpu);
    if (status == KILN_OK || !kiln_may_go_on(run, status))
        return status;
    warn_once();
    chosen.history->is_refused = true;
    return kiln_run_on(run, NULL);
}
