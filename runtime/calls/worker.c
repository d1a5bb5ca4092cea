/* Makes each of a lane's calls under a launch like the one that it was given in. */
#include "calls/worker.h"

#include "base/threads.h"
#include "calls/process.h"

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

bool kiln_start_worker(Lane *lane) {
    pthread_t thread;
    bool started = kiln_start_thread(&thread, serve, lane) == 0;
    if (started)
        pthread_detach(thread);
    return started;
}
