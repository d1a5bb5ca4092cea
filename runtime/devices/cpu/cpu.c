/* Cuts a kernel's iterations into parts, and decides whether they are worth more than this thread. */
#include "devices/cpu/cpu.h"

#include "base/stats.h"
#include "devices/cpu/caches.h"
#include "devices/cpu/pool.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_THREADS = 1024,
    MOST_PARTS = 512, /* several for each thread of a large machine */
    FEW_PARTS = 8,
    ENOUGH_PARTS = 16,
    PART_GROWTH = 6,
    PART_MULTIPLE = 64,
    ROW_MULTIPLE = 4,
    SHORT_ROW = 7,
    MOST_ROWS = 128,
    WORTH_A_PART = 8000, /* simple operations, in lanes */
    WORTH_WAKING = 10000
};

#define LONG_ALONE 50e-6 /* seconds */

typedef struct {
    const CpuJob *job;
    uint64_t end, size;
    size_t parts_done; /* by the caller alone; tasks are numbered from there */
} Cut;

static unsigned count_threads(void) {
    const char *wanted = getenv("KILN_THREADS");
    if (wanted && *wanted) {
        char *rest = NULL;
        long count = strtol(wanted, &rest, 10);
        if (!*rest && count >= 1 && count <= MOST_THREADS)
            return (unsigned)count;
        fprintf(stderr, "kiln: warning: KILN_THREADS=%s is ignored; give a number from 1 to %d\n", wanted,
                MOST_THREADS);
    }
    cpu_set_t allowed;
    long count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

unsigned kiln_cpu_threads(void) {
    static atomic_uint threads;
    if (atomic_load_explicit(&threads, memory_order_relaxed) == 0)
        atomic_store_explicit(&threads, count_threads(), memory_order_relaxed);
    return atomic_load_explicit(&threads, memory_order_relaxed);
}

/* Copying what the rows share takes about as long as a few rows do. */
static uint64_t rows_in_part(uint64_t rows) {
    return round_up(min_u64(divide_up(rows, FEW_PARTS), MOST_ROWS), ROW_MULTIPLE);
}

/* Whole gangs, several if there are iterations enough; and then whole cache lines. */
static uint64_t part_multiple(const CpuJob *job, uint64_t iterations) {
    if (iterations >= (uint64_t)PART_MULTIPLE * PART_MULTIPLE)
        return PART_MULTIPLE;
    if (!(job->flags & KILN_RT_IN_LANES))
        return 1;
    return iterations >= (uint64_t)FEW_PARTS * PART_MULTIPLE / 2 ? PART_MULTIPLE / 2 : PART_MULTIPLE / 4;
}

static uint64_t iterations_of(const CpuJob *job) {
    return (job->end ? job->end : (uint64_t)job->shape->iterations) - job->first;
}

/* Taking a part waits for the stores of the one before, so parts grow beyond their least while enough of them remain.
 */
static uint64_t least_part_in_lanes(double work, uint64_t iterations) {
    uint64_t least = (uint64_t)((double)WORTH_A_PART / work);
    return max_u64(least, min_u64(PART_GROWTH * least, iterations / ENOUGH_PARTS));
}

static uint64_t part_size(const CpuJob *job) {
    const kiln_rt_shape *shape = job->shape;
    uint64_t iterations = iterations_of(job), size = divide_up(iterations, MOST_PARTS),
             row = (uint64_t)shape->row_length;
    if (job->flags & KILN_RT_LARGE_PARTS && row && iterations / row >= FEW_PARTS)
        return rows_in_part(iterations / row) * row;
    if (job->flags & KILN_RT_IN_LANES && shape->steps >= 0 && shape->work >= 1)
        size = max_u64(size, least_part_in_lanes(shape->work, iterations));
    if (job->flags & KILN_RT_IN_LANES && row > SHORT_ROW && size >= row)
        return round_up(size, row); /* a row that is cut ends in two partial gangs */
    bool has_rows_in_lanes = job->flags & KILN_RT_IN_LANES && row > 1 && row <= SHORT_ROW;
    return round_up(size, part_multiple(job, iterations) * (has_rows_in_lanes ? row : 1));
}

size_t kiln_cpu_part_count(const CpuJob *job) { return divide_up(iterations_of(job), part_size(job)); }

static _Thread_local bool bypasses_cache;

int kiln_rt_bypasses_cache(void) { return bypasses_cache; }

static void run_part(void *context, size_t task) {
    const Cut *cut = context;
    size_t part = cut->parts_done + task;
    const CpuJob *job = cut->job;
    uint64_t first = job->first + part * cut->size;
    unsigned state_size = job->kernel->state_size;
    if (job->before_part)
        job->before_part(job->context, part);
    bypasses_cache = job->bypasses_cache;
    job->kernel->run_on_cpu(job->args, (kiln_i64)first, (kiln_i64)min_u64(cut->end, first + cut->size),
                            state_size ? job->states + part * state_size : NULL,
                            job->prefixes ? job->prefixes + part * job->prefix_size : NULL);
    if (job->bypasses_cache)
        kiln_finish_bypassing();
    if (job->after_part)
        job->after_part(job->context, part);
}

static Crew crew_for(const CpuJob *job, uint64_t iterations) {
    if (iterations < 2 || kiln_cpu_threads() < 2)
        return CREW_ALONE;
    if (job->crew != CREW_AS_NEEDED)
        return job->crew;
    const kiln_rt_shape *shape = job->shape;
    double threads = shape->group_threads > 0 ? (double)shape->group_threads : 1;
    bool may_be_long = shape->steps < 0 || shape->work * threads * (double)iterations >= (double)WORTH_WAKING;
    return may_be_long ? CREW_ALL : CREW_ALONE;
}

/* The clock is read ever more rarely, since that takes as long as a short part. */
static void run_alone(Cut *cut, size_t parts, bool may_stop) {
    double deadline = may_stop ? kiln_now() + LONG_ALONE : 0;
    for (size_t look = 1; cut->parts_done < parts;) {
        run_part(cut, 0);
        if (++cut->parts_done < look || !may_stop)
            continue;
        if (kiln_now() > deadline)
            return;
        look += look / 2 + 1;
    }
}

void kiln_cpu_run(const CpuJob *job) {
    double started = kiln_clock(), starting_ms = 0;
    Cut cut = {.job = job, .end = job->end ? job->end : (uint64_t)job->shape->iterations};
    uint64_t iterations = cut.end - job->first;
    Crew crew = crew_for(job, iterations);
    bool is_one_piece = crew == CREW_ALONE && !job->kernel->state_size && !job->prefixes && !job->before_part &&
                        !job->after_part && !(job->flags & KILN_RT_LARGE_PARTS);
    cut.size = is_one_piece ? iterations : part_size(job);
    size_t parts = divide_up(iterations, cut.size);
    if (crew != CREW_ALL)
        run_alone(&cut, parts, crew == CREW_ALONE_AT_FIRST);
    if (cut.parts_done < parts)
        starting_ms = kiln_pool_run(kiln_cpu_threads(), run_part, &cut, parts - cut.parts_done);
    kiln_stats.totals.setup_ms += starting_ms;
    kiln_stats.totals.compute_ms += kiln_clock() - started - starting_ms;
}
