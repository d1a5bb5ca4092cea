/* One lock guards the lanes. No user code and no device work runs under it. */
#include "calls/queue.h"

#include "base/cancelling.h"
#include "base/stats.h"
#include "base/timeline.h"
#include "calls/report.h"
#include "calls/worker.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum {
    MOST_IN_FLIGHT = 1024,
    LOOK_AHEAD = 32, /* calls whose needs a handover considers */
    IDLE_SECONDS = 1 /* a process ends only with its last thread, if main calls pthread_exit */
};

struct Lane {
    Job *first, *last; /* the first may be running */
    unsigned length;
    uint64_t begun;
    bool has_thread, is_running;
    pthread_cond_t has_work;
};

atomic_uint kiln_jobs_in_flight;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t progress;
    Lane lanes[LANE_COUNT];
    uint64_t made;
    const Job *fatal; /* counts as in flight, so that plain calls come upon it */
    bool is_stopped;
} queue = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .made = 0};

static _Thread_local bool has_stopped_queue;

void kiln_lock_queue(void) { pthread_mutex_lock(&queue.lock); }
static void unlock(void) { pthread_mutex_unlock(&queue.lock); }

static void await_progress(void) {
    NO_CANCELLING;
    pthread_cond_wait(&queue.progress, &queue.lock);
}

/* ---- Order ---- */

/* `foreign` is null, or gathers what the conflicting calls write. */
static uint64_t last_conflict(const Lane *lane, const Claim *claim, Spans *foreign) {
    if (!foreign && lane->last && kiln_claims_conflict(&lane->last->claim, claim))
        return lane->last->serial;
    uint64_t serial = 0;
    for (const Job *job = lane->first; job; job = job->next) {
        if (!kiln_claims_conflict(&job->claim, claim))
            continue;
        serial = job->serial;
        if (foreign)
            kiln_spans_add_all(foreign, &job->claim.written, EVERYWHERE);
    }
    return serial;
}

static bool has_passed(const uint64_t after[LANE_COUNT]) {
    for (int i = 0; i < LANE_COUNT; i++)
        if (queue.lanes[i].first && queue.lanes[i].first->serial <= after[i])
            return false;
    return true;
}

static int choose_lane(const uint64_t after[LANE_COUNT]) {
    int best = 0;
    for (int i = 1; i < LANE_COUNT; i++)
        if (after[i] != after[best] ? after[i] > after[best] : queue.lanes[i].length < queue.lanes[best].length)
            best = i;
    return best;
}

static Lane *place(Job *job) {
    for (int i = 0; i < LANE_COUNT; i++)
        job->after[i] = last_conflict(&queue.lanes[i], &job->claim, NULL);
    int chosen = choose_lane(job->after);
    job->after[chosen] = 0;
    for (int i = 0; i < LANE_COUNT; i++)
        if (job->after[i])
            last_conflict(&queue.lanes[i], &job->claim, &job->foreign);
    return &queue.lanes[chosen];
}

static void append(Lane *lane, Job *job) {
    job->lane = lane;
    job->maker = &kiln_thread;
    job->serial = ++queue.made;
    job->begun_before = lane->begun;
    *(lane->last ? &lane->last->next : &lane->first) = job;
    lane->last = job;
    lane->length++;
    atomic_fetch_add(&kiln_jobs_in_flight, 1);
    pthread_cond_signal(&lane->has_work);
}

static bool give_thread(Lane *lane) {
    if (!lane->has_thread) {
        pthread_cond_init(&lane->has_work, NULL);
        lane->has_thread = kiln_start_worker(lane);
    }
    return lane->has_thread;
}

bool kiln_submit(Job *job) {
    kiln_lock_queue();
    while (atomic_load(&kiln_jobs_in_flight) >= MOST_IN_FLIGHT && !has_stopped_queue)
        await_progress();
    Lane *lane = place(job);
    bool can_run = !queue.is_stopped && give_thread(lane);
    if (can_run)
        append(lane, job);
    unlock();
    return can_run;
}

/* ---- Waiting ---- */

static bool runs_elsewhere(const Lane *lane) { return lane->is_running && lane != kiln_thread.lane; }

/* The thread that has stopped the queue is in its exit handlers. Others may wait for good, but it must come through. */
static bool may_progress(void) {
    bool may = !has_stopped_queue;
    for (const Lane *lane = queue.lanes; lane < queue.lanes + LANE_COUNT; lane++)
        may |= runs_elsewhere(lane);
    return may;
}

static kiln_status await_passing(const uint64_t after[LANE_COUNT]) {
    if (has_passed(after))
        return KILN_OK;
    double began = kiln_now();
    while (!has_passed(after)) {
        if (!may_progress())
            return FAIL(KILN_ERROR_USAGE, "this waits for an asynchronous call that will not run, since the program is "
                                          "exiting early; an exit handler cannot have its results");
        await_progress();
    }
    kiln_mark_phase("wait for calls", began, 0);
    return KILN_OK;
}

kiln_status kiln_await_job(const Job *job) {
    uint64_t after[LANE_COUNT] = {0};
    kiln_lock_queue();
    after[job->lane - queue.lanes] = job->serial;
    kiln_status status = await_passing(after);
    unlock();
    return status;
}

kiln_status kiln_await_claim(const Claim *claim) {
    uint64_t after[LANE_COUNT];
    kiln_lock_queue();
    for (int i = 0; i < LANE_COUNT; i++)
        after[i] = last_conflict(&queue.lanes[i], claim, NULL);
    kiln_status status = await_passing(after);
    unlock();
    return status;
}

bool kiln_is_awaiting_write(Span span) {
    bool is = false;
    kiln_lock_queue();
    for (Lane *lane = queue.lanes; lane < queue.lanes + LANE_COUNT; lane++)
        for (const Job *job = lane->first; job && !is; job = job->next)
            is = kiln_spans_overlap(&job->claim.written, span);
    unlock();
    return is;
}

kiln_status kiln_fatal_failure(void) {
    kiln_lock_queue();
    kiln_status status = queue.fatal && !kiln_has_handler() ? queue.fatal->status : KILN_OK;
    if (status != KILN_OK)
        *kiln_failure() = *queue.fatal->failure;
    unlock();
    return status;
}

/* All but the outcome, which may wait long for its kiln_wait. */
static void free_call(Job *job) {
    kiln_free_claim(&job->claim);
    kiln_spans_free(&job->foreign);
    free(job->parameters);
    job->parameters = NULL;
}

void kiln_free_job(Job *job) {
    kiln_lock_queue();
    if (queue.fatal == job) {
        queue.fatal = NULL;
        atomic_fetch_sub(&kiln_jobs_in_flight, 1);
    }
    unlock();
    free_call(job);
    free(job->failure);
    free(job);
}

/* ---- A lane's thread ---- */

static void finish(Lane *lane, Job *job) {
    lane->first = job->next;
    lane->last = job->next ? lane->last : NULL;
    lane->length--;
    lane->is_running = false;
    free_call(job);
    if (job->status != KILN_OK && !job->is_orphan && !queue.fatal && !kiln_has_handler())
        queue.fatal = job;
    else
        atomic_fetch_sub(&kiln_jobs_in_flight, 1);
    atomic_store(&job->is_done, true);
    pthread_cond_broadcast(&queue.progress);
}

static bool await_work(Lane *lane) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += IDLE_SECONDS;
    while (!lane->first && pthread_cond_timedwait(&lane->has_work, &queue.lock, &limit) != ETIMEDOUT) {
    }
    return lane->first != NULL;
}

static Job *begin(Lane *lane) {
    Job *job = lane->first;
    lane->begun++;
    while (queue.is_stopped || !has_passed(job->after))
        await_progress();
    lane->is_running = true;
    if (queue.fatal && queue.fatal->serial < job->serial)
        kiln_fail_job(job, queue.fatal->status, queue.fatal->failure);
    return job;
}

Job *kiln_next_job(Lane *lane, Job *finished) {
    kiln_lock_queue();
    if (finished)
        finish(lane, finished);
    Job *job = lane->first || await_work(lane) ? begin(lane) : NULL;
    if (!job) {
        lane->has_thread = false;
        pthread_cond_destroy(&lane->has_work);
    }
    unlock();
    return job;
}

static void keep_within(Spans *set, const Spans *bounds) {
    Spans common = {0};
    for (size_t i = 0; i < bounds->count; i++)
        kiln_spans_add_all(&common, set, bounds->at[i]);
    kiln_spans_free(set);
    *set = common;
}

static bool waits_for_other_lanes(const Job *job) {
    for (int i = 0; i < LANE_COUNT; i++)
        if (job->after[i])
            return true;
    return false;
}

Handover kiln_plan_handover(Lane *lane) {
    Handover handover = {0};
    kiln_lock_queue();
    const Job *running = lane->first, *next = running->next, *later = next;
    bool is_alone = true; /* no other lane needs the results first */
    for (int seen = 0; later && seen < LOOK_AHEAD; later = later->next, seen++) {
        kiln_spans_add_all(&handover.copies, &later->claim.touched, EVERYWHERE);
        kiln_spans_add_all(&handover.stable, &later->claim.surely_touched, EVERYWHERE);
        is_alone &= !waits_for_other_lanes(later);
        if (is_alone)
            kiln_spans_add_all(&handover.results, &later->claim.surely_written, EVERYWHERE);
    }
    /* If the lane moved on between the making of the two, the program may have changed whatever was cached by then,
     * except what the running call is sure to touch. */
    if (next && next->begun_before != running->begun_before)
        keep_within(&handover.copies, &running->claim.surely_touched);
    if (next)
        kiln_spans_remove_all(&handover.copies, &next->foreign);
    unlock();
    keep_within(&handover.results, &handover.copies);
    return handover;
}

/* ---- The end ---- */

static bool must_wait_for(const Lane *lane, bool all, uint64_t made) {
    if (queue.is_stopped)
        return runs_elsewhere(lane);
    for (const Job *job = lane->first; job && job->serial <= made; job = job->next)
        if (all || job->maker == &kiln_thread)
            return true;
    return false;
}

void kiln_drain(bool all) {
    kiln_lock_queue();
    if (kiln_thread.lane) {
        queue.is_stopped = has_stopped_queue = true;
        kiln_thread.lane->is_running = false; /* it never finishes, and another thread may be exiting too */
        pthread_cond_broadcast(&queue.progress);
    }
    uint64_t made = queue.made;
    for (Lane *lane = queue.lanes; lane < queue.lanes + LANE_COUNT; lane++)
        while (must_wait_for(lane, all, made))
            await_progress();
    unlock();
}

void kiln_stop_queue(void) {
    kiln_lock_queue();
    queue.is_stopped = has_stopped_queue = true;
    unlock();
}

/* What another thread made in the instant before the fork has no thread in the child. */
static void fail_orphans(Lane *lane) {
    static const Failure orphaned = {.text = "the process was forked while this asynchronous call was in flight, and "
                                             "only the parent runs it; wait for it before the fork"};
    while (lane->first) {
        lane->first->is_orphan = true;
        kiln_fail_job(lane->first, KILN_ERROR_USAGE, &orphaned);
        finish(lane, lane->first);
    }
    lane->has_thread = false;
}

void kiln_unlock_queue(bool in_child) {
    if (in_child) {
        pthread_cond_init(&queue.progress, NULL);
        for (Lane *lane = queue.lanes; lane < queue.lanes + LANE_COUNT; lane++)
            if (lane != kiln_thread.lane)
                fail_orphans(lane);
    }
    unlock();
}
