/* Hands a kernel's parts to pthreadpool, whose idle threads steal from the busy ones. */
#include "devices/cpu/cpu.h"

#include "base/stats.h"

#include <pthread.h>
#include <pthreadpool.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    MOST_PARTS = 512,    /* several for each thread of a large machine */
    PART_MULTIPLE = 64,  /* whole vectors and cache lines, once there are iterations enough */
    WORTH_WAKING = 10000 /* simple operations */
};

static pthreadpool_t pool; /* belongs to whoever holds `pool_is_taken` */
static atomic_bool pool_is_taken;

static unsigned count_threads(void) {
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

static uint64_t part_size(uint64_t iterations) {
    uint64_t size = divide_up(iterations, MOST_PARTS);
    return iterations >= PART_MULTIPLE * PART_MULTIPLE ? round_up(size, PART_MULTIPLE) : size;
}

size_t kiln_cpu_part_count(uint64_t iterations) { return divide_up(iterations, part_size(iterations)); }

static void run_part(void *context, size_t part) {
    const CpuJob *job = context;
    uint64_t iterations = (uint64_t)job->shape->iterations, size = part_size(iterations);
    unsigned state_size = job->kernel->state_size;
    job->kernel->run_on_cpu(job->args, (kiln_i64)(part * size), (kiln_i64)min_u64(iterations, (part + 1) * size),
                            state_size ? job->states + part * state_size : NULL,
                            job->prefixes ? job->prefixes + part * job->prefix_size : NULL);
}

/* A forked child has none of the pool's threads, and makes its own. */
static void forget_pool(void) {
    pool = NULL;
    atomic_store(&pool_is_taken, false);
}

static void start_pool(void) {
    static bool watches_forks;
    double started = kiln_clock();
    if (!watches_forks)
        watches_forks = pthread_atfork(NULL, NULL, forget_pool) == 0;
    pool = pthreadpool_create(kiln_cpu_threads());
    double spent = kiln_clock() - started;
    kiln_stats.totals.setup_ms += spent;
    kiln_stats.totals.compute_ms -= spent;
}

static bool wants_threads(const kiln_rt_shape *shape) {
    bool may_be_long = shape->steps < 0 || shape->work * (double)shape->iterations >= (double)WORTH_WAKING;
    return may_be_long && shape->iterations > 1 && kiln_cpu_threads() > 1;
}

void kiln_cpu_run(const CpuJob *job) {
    double started = kiln_clock();
    /* If another of the user's threads has the pool, the cores are busy already. A null pool means this thread. */
    bool has_pool = wants_threads(job->shape) && !atomic_exchange(&pool_is_taken, true);
    if (has_pool && !pool)
        start_pool();
    pthreadpool_parallelize_1d(has_pool ? pool : NULL, run_part, (void *)job,
                               kiln_cpu_part_count((uint64_t)job->shape->iterations), 0);
    if (has_pool)
        atomic_store(&pool_is_taken, false);
    kiln_stats.totals.compute_ms += kiln_clock() - started;
}
