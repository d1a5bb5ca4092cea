/* The asynchronous calls in flight, and the order among them.
 *
 * A call joins the lane of a call that it conflicts with, so that its data can stay on the device, or else the
 * emptiest. Each lane has a thread that runs its calls in order. A call only ever waits for earlier ones, so none waits
 * forever. */
#ifndef KILN_QUEUE_H
#define KILN_QUEUE_H

#include "calls/claim.h"
#include "calls/frames.h"

enum { LANE_COUNT = 8 };

typedef struct Lane Lane;

typedef struct Job {
    /* The call, as it was made. */
    Site site;
    const char *name;
    const kiln_rt_turn *turn;
    void *parameters;
    Setting setting;
    Grid grid;
    bool collects_stats;
    Claim claim;

    /* The queue's own. */
    const Lane *lane;
    struct Job *next; /* in that */
    const void *maker;
    uint64_t serial;
    uint64_t after[LANE_COUNT]; /* the serial of the last call in each other lane that it waits for, or 0 */
    Spans foreign;              /* what those calls write */
    uint64_t begun_before;      /* how many calls its lane had begun when it was made */
    bool is_orphan;             /* a fork has left it to the parent */
    atomic_bool is_done;

    /* The outcome. */
    kiln_status status;
    Failure *failure; /* with its place filled in; null if there is none */
    kiln_call_stats stats;
} Job;

extern atomic_uint kiln_jobs_in_flight;
static inline bool kiln_anything_in_flight(void) {
    return atomic_load_explicit(&kiln_jobs_in_flight, memory_order_acquire) != 0;
}

/* Waits if very many calls are in flight. False: no thread could be started, and the job is still the caller's. */
bool kiln_submit(Job *job);
/* This and kiln_await_claim fail only on the thread that has stopped the queue, for a call that will never finish. */
kiln_status kiln_await_job(const Job *job);
/* Frees a job that is done. */
void kiln_free_job(Job *job);

/* Waits for the calls made so far that conflict with the claim. */
kiln_status kiln_await_claim(const Claim *claim);
bool kiln_is_awaiting_write(Span span);

/* With no handler set, a failure would have ended the program had the call been waited for, so later calls are not run.
 * This gives its status and makes it the thread's pending failure. */
kiln_status kiln_fatal_failure(void);

/* ---- For a lane's thread ---- */

/* Finishes a job, if there is one, and gives the next once it may run. Null: the thread has been idle, and must end. */
Job *kiln_next_job(Lane *lane, Job *finished);

/* What a lane's device may go on holding after the running job. */
typedef struct {
    Spans copies;  /* later calls of the lane may use these, and the program cannot have changed them */
    Spans stable;  /* the program cannot change these later, either */
    Spans results; /* of the copies, what later calls overwrite, so that the program cannot look at it yet */
} Handover;
Handover kiln_plan_handover(Lane *lane);

/* ---- For the end of a thread or process, and for fork ---- */

/* Waits for this thread's calls, or for all. A lane's own thread instead stops the queue and waits for the others. */
void kiln_drain(bool all);
/* No further call is begun. */
void kiln_stop_queue(void);
void kiln_lock_queue(void);
void kiln_unlock_queue(bool in_child);

#endif
