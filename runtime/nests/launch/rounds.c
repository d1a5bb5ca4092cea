/* Drivers end submissions that run for a second or two, so a long kernel is queued in timed rounds. Rounds are whole
 * groups, and so do not change how sums are grouped. A kernel that is expected to be short is queued without a wait. */
#include "base/stats.h"
#include "devices/cpu/cpu.h"
#include "nests/hints.h"
#include "nests/launch/launch.h"

enum {
    MOST_GROWTH = 4,     /* from one round to the next, since later iterations may be harder */
    UNCOUNTED_LOOPS = 64 /* how far the estimate may be out where a loop's passes are a guess */
};

static double group_work(const NestRun *run) {
    return (double)threads_in(run, run->layout.group_iterations) * (run->shape.work > 1 ? run->shape.work : 1);
}

/* Estimated operations a second: as measured before, or else those of a slow device of its kind. */
static double expected_rate(const Launch *launch) {
    const NestRun *run = launch->run;
    double rate = kiln_recall_hint(launch->stage->kernel, run->device, HINT_KERNEL_RATE);
    if (rate > 0)
        return rate;
    DeviceKind kind = run->device->kind;
    rate = kind == DEVICE_DISCRETE ? 2e11 : kind == DEVICE_SOFTWARE ? 5e8 : 2e10;
    return run->shape.steps < 0 ? rate / UNCOUNTED_LOOPS : rate;
}

/* Fewer would leave part of the device idle, and end no sooner. */
static uint64_t fewest_groups(const NestRun *run) {
    if (run->device->kind == DEVICE_SOFTWARE)
        return 4 * (uint64_t)kiln_cpu_threads();
    return divide_up(run->device->kind == DEVICE_DISCRETE ? 65536 : 8192, run->layout.variant.group_size);
}

static uint64_t groups_in_a_round(const NestRun *run, double rate) {
    double groups = rate * SECONDS_A_ROUND / group_work(run);
    return groups >= (double)run->layout.groups ? run->layout.groups : max_u64((uint64_t)groups, fewest_groups(run));
}

/* Those beyond the stacks in flight take them over from the earlier ones. */
static kiln_status queue_groups(Launch *launch, uint64_t first, uint64_t count, double rate) {
    const NestRun *run = launch->run;
    const Layout *layout = &run->layout;
    Address scratch = launch->scratch.buffer.address, args = scratch + launch->scratch.args;
    Dispatch work = {.pipeline = launch->pipeline,
                     .header = {.end = run->slice.end,
                                .control = launch->scratch.buffer.block ? scratch : run->device->idle_control,
                                .items = layout->items},
                     .group_iterations = layout->variant.schedule == KILN_RT_IN_TILES ? 0 : layout->group_iterations,
                     .pushed = pushes_args(launch) ? launch->args : (const void *)&args,
                     .pushed_size = pushes_args(launch) ? run->nest->device_args_size : sizeof args};
    double started = kiln_clock();
    for (uint64_t group = first; group < first + count; group += work.groups) {
        work.header.first = run->slice.first + group * work.group_iterations;
        work.header.first_group = (uint32_t)group;
        work.groups = min_u64(first + count - group, layout->groups_in_flight);
        work.seconds = (double)work.groups * group_work(run) / rate;
        launch->has_begun = true;
        TRY(run->device->ops->dispatch(run->device, &work));
    }
    kiln_stats.totals.compute_ms += kiln_clock() - started;
    return KILN_OK;
}

static kiln_status time_round(Launch *launch, uint64_t first, uint64_t count, double *rate) {
    Device *device = launch->run->device;
    TRY(kiln_finish(device));
    double started = kiln_now();
    TRY(queue_groups(launch, first, count, *rate));
    TRY(kiln_finish(device));
    *rate = (double)count * group_work(launch->run) / (kiln_now() - started + 1e-9);
    return KILN_OK;
}

/* Only a nest that prints logs anything but failures, and no later group can fail first. */
static bool is_sure_to_fail(const Launch *launch) {
    const NestRun *run = launch->run;
    return launch->control.fault ||
           launch->control.log_count > (kiln_prints(run->nest) ? run->allowance.log_records : 0);
}

static kiln_status run_rounds(Launch *launch, uint64_t count, double rate) {
    NestRun *run = launch->run;
    double lasting_rate = 0;
    for (uint64_t done = 0; done < run->layout.groups && !is_sure_to_fail(launch);) {
        count = min_u64(count, run->layout.groups - done);
        TRY(time_round(launch, done, count, &rate));
        done += count;
        if (done < run->layout.groups || lasting_rate == 0) /* the last round may be too short to tell */
            lasting_rate = rate;
        if (done < run->layout.groups)
            TRY(kiln_read_results(launch, NULL));
        if (launch->stage == &run->main)
            kiln_report_progress(&run->progress,
                                 min_u64(run->slice.first + done * run->layout.group_iterations, run->slice.end));
        count = min_u64(groups_in_a_round(run, rate), MOST_GROWTH * count);
    }
    kiln_keep_hint(launch->stage->kernel, run->device, HINT_KERNEL_RATE, lasting_rate);
    return KILN_OK;
}

kiln_status kiln_dispatch_in_rounds(Launch *launch) {
    const NestRun *run = launch->run;
    double rate = expected_rate(launch);
    uint64_t count = groups_in_a_round(run, rate);
    /* Each thread of a runaway recursion fills its stack, so the first to overflow had better be seen soon. */
    if (run->allowance.stack_bytes)
        count = min_u64(count, max_u64(run->layout.groups_in_flight, 1));
    if (count >= run->layout.groups)
        return queue_groups(launch, 0, run->layout.groups, rate);
    return run_rounds(launch, count, rate);
}
