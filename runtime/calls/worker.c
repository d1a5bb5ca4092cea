/* Makes each of a lane's calls under a launch like the one that it was given in. */
#include "calls/worker.h"

#include "base/threads.h"
#include "calls/process.h"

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
    kiln_name_thread("kiln async");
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

bool kiln_start_worker(Lane *lane) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, stack_size());
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    bool started = kiln_start_thread(&thread, &attributes, serve, lane) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}
