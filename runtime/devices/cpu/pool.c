/* Each thread starts on its own share of the tasks, so that repeated calls find their data in the same core's cache,
 * and then takes from the far end of the others' shares.
 *
 * The caller never waits for a thread that has taken no task. A short call so costs little more than on one thread,
 * even if the others are asleep or have lost their cores. pthreadpool and OpenMP wait for all. */
#include "devices/cpu/pool.h"

#include "base/stats.h"
#include "base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    SPINS = 4096,         /* about 0.1 ms: longer than the gap between a call's kernels */
    SPINS_TO_YIELD = 256, /* in case the awaited thread needs this core */
    OPEN = 1,             /* in `entry`, below the count of helpers at work */
    ONE_HELPER = 2,
    CACHE_LINES = 128
};

typedef struct {
    _Atomic uint64_t share; /* the first task left, and above it the end */
    pthread_t thread;
    char apart[CACHE_LINES];
} Worker;

typedef struct {
    Worker *workers; /* the first is the caller */
    unsigned count;
    PoolTask *task;
    void *context;
    atomic_uint round, entry, sleepers;
    atomic_bool stops;
    pthread_mutex_t lock;
    pthread_cond_t new_round, all_left;
} Pool;

#define NEW_POOL                                                                                                       \
    {.lock = PTHREAD_MUTEX_INITIALIZER, .new_round = PTHREAD_COND_INITIALIZER, .all_left = PTHREAD_COND_INITIALIZER}

static Pool pool = NEW_POOL; /* belongs to whoever holds `pool_is_taken` */
static atomic_bool pool_is_taken;
static atomic_uint lone_callers; /* the user's threads that found the pool taken, and so fill a core each */

static void relax(unsigned spin) {
    if (spin % SPINS_TO_YIELD == SPINS_TO_YIELD - 1)
        sched_yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

static bool take_task(Worker *owner, bool is_own, size_t *index) {
    uint64_t share = atomic_load_explicit(&owner->share, memory_order_relaxed);
    while ((uint32_t)share < share >> 32) {
        *index = is_own ? (uint32_t)share : (share >> 32) - 1;
        if (atomic_compare_exchange_weak(&owner->share, &share, is_own ? share + 1 : share - ((uint64_t)1 << 32)))
            return true;
    }
    return false;
}

static bool has_core(unsigned number) {
    return number == 0 || number + atomic_load_explicit(&lone_callers, memory_order_relaxed) < pool.count;
}

static void run_tasks(unsigned number) {
    size_t index = 0;
    for (unsigned i = 0; i < pool.count; i++)
        while (has_core(number) && take_task(&pool.workers[(number + i) % pool.count], i == 0, &index))
            pool.task(pool.context, index);
}

static void wake(pthread_cond_t *condition) {
    pthread_mutex_lock(&pool.lock);
    pthread_mutex_unlock(&pool.lock);
    pthread_cond_broadcast(condition);
}

static unsigned await_round(unsigned seen) {
    for (unsigned spin = 0; spin < SPINS && pool.round == seen && !lone_callers; spin++)
        relax(spin);
    if (pool.round == seen) {
        pthread_mutex_lock(&pool.lock);
        pool.sleepers++;
        while (pool.round == seen)
            pthread_cond_wait(&pool.new_round, &pool.lock);
        pool.sleepers--;
        pthread_mutex_unlock(&pool.lock);
    }
    return pool.round;
}

static bool enter_round(void) {
    unsigned entry = pool.entry;
    while (entry & OPEN)
        if (atomic_compare_exchange_weak(&pool.entry, &entry, entry + ONE_HELPER))
            return true;
    return false;
}

static void *help(void *worker) {
    unsigned number = (unsigned)((Worker *)worker - pool.workers);
    kiln_name_thread("kiln cpu");
    for (unsigned seen = await_round(0); !pool.stops; seen = await_round(seen)) {
        if (!enter_round())
            continue;
        run_tasks(number);
        if (atomic_fetch_sub(&pool.entry, ONE_HELPER) == ONE_HELPER)
            wake(&pool.all_left);
    }
    return NULL;
}

static void begin_round(void) {
    pool.round++;
    if (pool.sleepers)
        wake(&pool.new_round);
}

static void end_round(void) {
    pool.entry -= OPEN;
    for (unsigned spin = 0; spin < SPINS && pool.entry; spin++)
        relax(spin);
    if (!pool.entry)
        return;
    pthread_mutex_lock(&pool.lock);
    while (pool.entry)
        pthread_cond_wait(&pool.all_left, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

/* A forked child has none of the threads, and makes its own. */
static void forget_pool(void) {
    pool = (Pool)NEW_POOL;
    lone_callers = 0;
    pool_is_taken = false;
}

/* A thread that cannot start is done without. */
static void start_pool(unsigned threads) {
    static bool watches_forks;
    if (!watches_forks)
        watches_forks = pthread_atfork(NULL, NULL, forget_pool) == 0;
    pool.workers = kiln_zeroed(threads, sizeof *pool.workers);
    for (pool.count = 1; pool.count < threads; pool.count++)
        if (kiln_start_thread(&pool.workers[pool.count].thread, help, &pool.workers[pool.count]) != 0)
            break;
}

/* Also at exit, so that leak checkers find no thread left. */
__attribute__((destructor)) void kiln_pool_stop(void) {
    if (atomic_exchange(&pool_is_taken, true))
        return;
    pool.stops = true;
    begin_round();
    for (unsigned i = 1; i < pool.count; i++)
        pthread_join(pool.workers[i].thread, NULL);
    free(pool.workers);
    pool = (Pool)NEW_POOL;
    pool_is_taken = false;
}

double kiln_pool_run(unsigned threads, PoolTask *task, void *context, size_t count) {
    if (atomic_exchange(&pool_is_taken, true)) {
        lone_callers++;
        for (size_t i = 0; i < count; i++)
            task(context, i);
        lone_callers--;
        return 0;
    }
    double starting_ms = 0;
    if (!pool.workers) {
        double before = kiln_clock();
        start_pool(threads);
        starting_ms = kiln_clock() - before;
    }
    pool.task = task;
    pool.context = context;
    for (uint64_t i = 0; i < pool.count; i++)
        atomic_store_explicit(&pool.workers[i].share,
                              divide_up(count * i, pool.count) | divide_up(count * (i + 1), pool.count) << 32,
                              memory_order_relaxed);
    pool.entry = OPEN;
    begin_round();
    run_tasks(0);
    end_round();
    pool_is_taken = false;
    return starting_ms;
}
