/* One stage of a slice on the CPU device, and what its kernel may ask of the runtime there. */
#include "base/stats.h"
#include "devices/cpu/caches.h"
#include "devices/cpu/cpu.h"
#include "memory/residency.h"
#include "nests/stages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A kernel that logs, has a workspace or shows its progress. */
typedef struct {
    NestRun *run;
    const kiln_rt_kernel *kernel;
    pthread_t caller;
    Progress *progress; /* or null */
    void *workspace;
    uint64_t stack_bytes;
    _Atomic uint64_t finished;     /* iterations */
    _Atomic uint64_t first_failed; /* as records number them; nothing later matters */
    pthread_mutex_t lock;
    Log log;
} Watched;

static _Thread_local struct {
    Watched *kernel;
    Log log;
} running;

static uint64_t stack_bytes(void) { return kiln_chosen_stack_bytes() ? kiln_chosen_stack_bytes() : LARGEST_STACK; }

kiln_u64 kiln_rt_stack_bytes(void) { return running.kernel ? running.kernel->stack_bytes : stack_bytes(); }

void *kiln_rt_workspace(void) { return running.kernel->workspace; }

void kiln_rt_log(kiln_u64 iteration, kiln_u64 kind, kiln_u64 value) {
    Watched *watched = running.kernel;
    uint64_t failed = atomic_load_explicit(&watched->first_failed, memory_order_relaxed);
    if (iteration > failed)
        return;
    kiln_rt_record record = {iteration, kind, value};
    PUSH(running.log, record);
    const kiln_rt_message *message = kiln_message_of(watched->run->nest, &record);
    if (message && !is_printed(message->kind))
        while (iteration < failed && !atomic_compare_exchange_weak(&watched->first_failed, &failed, iteration)) {
        }
}

static void hand_in_log(Watched *watched) {
    if (running.log.count == 0)
        return;
    pthread_mutex_lock(&watched->lock);
    size_t at = watched->log.count;
    SPLICE(watched->log, at, 0, running.log.count);
    memcpy(watched->log.at + at, running.log.at, running.log.count * sizeof *running.log.at);
    pthread_mutex_unlock(&watched->lock);
    free(running.log.at);
    running.log = (Log){0};
}

static void run_watched_part(const void *context, kiln_i64 first, kiln_i64 end, void *state, const void *prefix) {
    Watched *watched = (Watched *)context;
    const NestRun *run = watched->run;
    if (threads_in(run, (uint64_t)first) > atomic_load_explicit(&watched->first_failed, memory_order_relaxed))
        return;
    running.kernel = watched;
    watched->kernel->run_on_cpu(kernel_args(run), first, end, state, prefix);
    running.kernel = NULL;
    hand_in_log(watched);
    if (!watched->progress)
        return;
    uint64_t finished = atomic_fetch_add(&watched->finished, (uint64_t)(end - first)) + (uint64_t)(end - first);
    if (pthread_equal(pthread_self(), watched->caller))
        kiln_report_progress(watched->progress, run->slice.first + finished);
}

/* A hook keeps the parts small, so that a failure stops the rest soon and progress is seen often. */
static void keep_parts_small(void *context, size_t part) { (void)context, (void)part; }

static kiln_status run_watched(NestRun *run, const Stage *stage, CpuJob job) {
    Watched watched = {.run = run,
                       .kernel = stage->kernel,
                       .caller = pthread_self(),
                       .progress = run->progress.handler && stage == &run->main ? &run->progress : NULL,
                       .stack_bytes = stack_bytes(),
                       .first_failed = UINT64_MAX,
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    uint64_t workspace_bytes = has_workspace(run->nest) ? run->nest->workspace(run->args) : 0;
    if (workspace_bytes && !(watched.workspace = calloc(workspace_bytes, 1)))
        return FAIL(KILN_ERROR_OUT_OF_MEMORY,
                    "out of host memory: the %s at %s:%d needs %" PRIu64 " bytes to work in; give it less data",
                    nest_noun(run->nest), run->nest->file, run->nest->line, workspace_bytes);
    kiln_rt_kernel wrapped = *stage->kernel;
    wrapped.run_on_cpu = run_watched_part;
    job.kernel = &wrapped;
    job.args = &watched;
    job.before_part = keep_parts_small;
    kiln_cpu_run(&job);
    free(watched.workspace);
    run->logged = watched.log.count;
    kiln_status status = kiln_play_stage_log(run, stage, &watched.log, watched.stack_bytes);
    free(watched.log.at);
    return status;
}

kiln_status kiln_run_stage_on_cpu(NestRun *run, Stage *stage) {
    TRY(stage->is_known && !run->doubt ? kiln_bring_to_host(&stage->footprint)
                                       : kiln_host_touches(ONLY(EVERYWHERE), HOST_WRITES));
    CpuJob job = {.kernel = stage->kernel,
                  .args = kernel_args(run),
                  .shape = &run->shape,
                  .flags = run->nest->kernel.flags,
                  .crew = run->is_serial ? CREW_ALONE : run->crew,
                  .bypasses_cache = stage->kernel->flags & KILN_RT_MAY_BYPASS_CACHE &&
                                    kiln_should_bypass_cache(&stage->footprint.pieces),
                  .first = run->slice.first,
                  .end = run->slice.end,
                  .prefixes = run->prefixes,
                  .prefix_size = run->prefixes ? run->nest->survey->state_size : 0};
    size_t parts = kiln_cpu_part_count(&job);
    job.states = stage->kernel->state_size ? kiln_zeroed(parts, stage->kernel->state_size) : NULL;
    if (kiln_stats.timed)
        kiln_count_lanes(kiln_rt_lanes((int)(stage->kernel->flags >> KILN_RT_WIDTHS_SHIFT)));
    kiln_status status = KILN_OK;
    if (has_messages(run->nest) || has_workspace(run->nest) || run->progress.handler)
        status = run_watched(run, stage, job);
    else
        kiln_cpu_run(&job);
    if (status == KILN_OK)
        kiln_fold_states(run, stage, job.states, parts);
    free(job.states);
    if (!run->is_serial)
        kiln_count_kernel("cpu", threads_in(run, whole_nest(run).end));
    return status;
}
