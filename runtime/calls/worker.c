/* Makes each of a lane's calls under a launch like the one that it was given in, and leaves on the device what the
 * lane's later calls will use. */
#include "calls/worker.h"

#include "calls/process.h"
#include "memory/residency.h"
#include "memory/scan_cache.h"

#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

#define USUAL_STACK (8 * MIB)
#define LARGEST_STACK (1024 * MIB)

void kiln_fail_job(Job *job, kiln_status status, const Failure *failure) {
    if (job->status != KILN_OK)
        return;
    job->status = status;
    job->failure = kiln_zeroed(1, sizeof *job->failure);
    *job->failure = *failure;
}

static void run(Job *job) {
    Failure failure;
    Frame *launch = kiln_push_launch(&failure, job->site);
    launch->status = job->status;
    launch->setting = job->setting;
    launch->grid = job->grid;
    launch->captured = &failure;
    kiln_thread.collects_stats = job->collects_stats;
    job->turn->call_again(job->parameters);
    job->stats = kiln_thread.last_call;
    kiln_status status = kiln_launch_end();
    if (status != KILN_OK)
        kiln_fail_job(job, status, &failure);
}

static void *serve(void *lane) {
    kiln_thread.lane = lane;
    kiln_watch_thread();
    for (Job *job = NULL; (job = kiln_next_job(lane, job));)
        run(job);
    kiln_thread.lane = NULL;
    return NULL;
}

/* A function's local arrays must fit as they would on the main thread. */
static size_t stack_size(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_STACK, &limit) == 0 ? min_u64(max_u64(limit.rlim_cur, USUAL_STACK), LARGEST_STACK)
                                                : USUAL_STACK;
}

/* The program's signals are for its own threads, but for those that a thread brings on itself. */
static void block_signals(sigset_t *before) {
    static const int own[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPIPE};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(own); i++)
        sigdelset(&blocked, own[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, before);
}

bool kiln_start_worker(Lane *lane) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, stack_size());
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    sigset_t before;
    block_signals(&before);
    pthread_t thread;
    bool started = pthread_create(&thread, &attributes, serve, lane) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

/* ---- Handing over ---- */

static Spans all_but(const Spans *set) {
    Spans rest = {0};
    kiln_spans_add(&rest, EVERYWHERE);
    kiln_spans_remove_all(&rest, set);
    return rest;
}

/* An import must not outlive its memory, which the program may free once it has waited for the call. */
static kiln_status drop_copies(const Spans *unwanted, const Spans *unstable) {
    Span rest = EVERYWHERE;
    for (MirrorRun run; (run = kiln_own_mirrors(rest)).count;) {
        Mirror *mirror = run.at[0];
        rest.begin = mirror->span.end;
        if (mirror->imported)
            TRY(kiln_mirrors_save(&mirror, 1, ONLY(EVERYWHERE)));
        kiln_mirror_forget(mirror, unwanted);
        kiln_spans_remove_all(&mirror->stable, unstable);
        if (mirror->imported || mirror->valid.count == 0)
            kiln_remove_own_mirrors(mirror->span);
    }
    return KILN_OK;
}

static kiln_status leave_on_device(const Handover *handover) {
    Spans wanted_by_host = all_but(&handover->results), unwanted = all_but(&handover->copies);
    Spans unstable = all_but(&handover->stable);
    MirrorRun run = kiln_own_mirrors(EVERYWHERE);
    kiln_status status = kiln_mirrors_save(run.at, run.count, &wanted_by_host);
    if (status == KILN_OK)
        status = drop_copies(&unwanted, &unstable);
    kiln_spans_free(&wanted_by_host);
    kiln_spans_free(&unwanted);
    kiln_spans_free(&unstable);
    kiln_forget_own_scans();
    return first_failure(status, kiln_settle_kept());
}

kiln_status kiln_hand_over(void) {
    if (!kiln_has_own_mirrors())
        return kiln_end_residency();
    Handover handover = kiln_plan_handover(kiln_thread.lane);
    kiln_status status = handover.copies.count ? leave_on_device(&handover) : kiln_end_residency();
    kiln_spans_free(&handover.copies);
    kiln_spans_free(&handover.stable);
    kiln_spans_free(&handover.results);
    return status;
}
