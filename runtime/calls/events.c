/* KILN_ASYNC, kiln_done and kiln_wait. An event is a number, so one that is stale or made up is found out.
 *
 * Its low half is a slot and its high half that slot's generation. Generation 0 is a call that was over when KILN_ASYNC
 * returned; the low half is then its status, which has been reported already. */
#include "calls/events.h"

#include "calls/report.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Job *job; /* null: free */
    uint32_t generation;
} Slot;

static struct {
    pthread_mutex_t lock;
    VECTOR(Slot) slots;
    VECTOR(uint32_t) free;
} events = {.lock = PTHREAD_MUTEX_INITIALIZER};

void kiln_lock_events(void) { pthread_mutex_lock(&events.lock); }
void kiln_unlock_events(void) { pthread_mutex_unlock(&events.lock); }

static kiln_event event_for(Job *job) {
    kiln_lock_events();
    if (events.free.count == 0) {
        PUSH(events.free, (uint32_t)events.slots.count);
        PUSH(events.slots, (Slot){0});
    }
    uint32_t index = events.free.at[--events.free.count];
    Slot *slot = &events.slots.at[index];
    *slot = (Slot){job, slot->generation % UINT32_MAX + 1};
    kiln_event event = {(uint64_t)slot->generation << 32 | index};
    kiln_unlock_events();
    return event;
}

static Slot *slot_of(kiln_event event) {
    uint32_t index = (uint32_t)event.id;
    Slot *slot = index < events.slots.count ? &events.slots.at[index] : NULL;
    return slot && slot->job && slot->generation == event.id >> 32 ? slot : NULL;
}

static Job *take_job(kiln_event event) {
    kiln_lock_events();
    Slot *slot = slot_of(event);
    Job *job = slot ? slot->job : NULL;
    if (slot) {
        slot->job = NULL;
        PUSH(events.free, (uint32_t)event.id);
    }
    kiln_unlock_events();
    return job;
}

void kiln_async_begin(const kiln_launch_options *options, const char *call, const char *file, int line) {
    kiln_launch_begin(options, file, line);
    top_frame()->call_text = call;
}

kiln_event kiln_async_end(void) {
    Job *job = NULL;
    for (size_t depth = kiln_thread.frames.count; depth-- > 0;)
        if (kiln_thread.frames.at[depth].kind == FRAME_LAUNCH) {
            job = kiln_thread.frames.at[depth].job;
            break;
        }
    kiln_status status = kiln_launch_end();
    if (job && status == KILN_OK)
        return event_for(job);
    if (job && kiln_await_job(job) == KILN_OK)
        kiln_free_job(job);
    return (kiln_event){status};
}

int kiln_done(kiln_event event) {
    kiln_lock_events();
    const Slot *slot = slot_of(event);
    bool is_done = !slot || atomic_load(&slot->job->is_done);
    kiln_unlock_events();
    return is_done;
}

static kiln_status collect(Job *job) {
    if (!job)
        return FAIL(KILN_ERROR_USAGE, "kiln_wait was given an event that has been waited for already, or that no "
                                      "KILN_ASYNC gave; wait for each event once");
    TRY(kiln_await_job(job));
    if (job->collects_stats)
        kiln_thread.last_call = job->stats;
    kiln_status status = job->status;
    if (status != KILN_OK)
        *kiln_failure() = *job->failure;
    kiln_free_job(job);
    return status;
}

kiln_status kiln_wait_at(kiln_event event, const char *file, int line) {
    if (event.id <= KILN_ERROR_USAGE)
        return (kiln_status)event.id;
    kiln_status status = collect(take_job(event));
    return kiln_report(status == KILN_OK ? kiln_fatal_failure() : status, (Site){file, line});
}

kiln_status(kiln_wait)(kiln_event event) { return kiln_wait_at(event, NULL, 0); }

void kiln_report_unwaited(void) {
    if (kiln_is_failing())
        return;
    /* The C library takes a second exit for a change of status, and goes on with the remaining exit handlers. */
    kiln_report(kiln_fatal_failure(), (Site){0});
    kiln_lock_events();
    for (size_t i = 0; i < events.slots.count; i++) {
        const Job *job = events.slots.at[i].job;
        if (job && atomic_load(&job->is_done) && job->failure && !job->is_orphan) {
            fprintf(stderr, "kiln: warning: %s:%d: an asynchronous call failed and was never waited for: %s\n",
                    job->site.file, job->site.line, job->failure->text);
            break;
        }
    }
    kiln_unlock_events();
}
