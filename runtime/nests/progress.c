/* The progress handler, and the pace at which it is called. */
#include "nests/progress.h"

#include "base/stats.h"

#include <pthread.h>
#include <stdatomic.h>

static struct {
    atomic_bool is_set;
    pthread_mutex_t lock;
    kiln_progress_handler handler;
    void *user;
} current = {.lock = PTHREAD_MUTEX_INITIALIZER};

void kiln_on_progress(kiln_progress_handler handler, void *user) {
    pthread_mutex_lock(&current.lock);
    current.handler = handler;
    current.user = user;
    atomic_store(&current.is_set, handler != NULL);
    pthread_mutex_unlock(&current.lock);
}

void kiln_begin_progress(Progress *progress, const kiln_rt_nest *nest, uint64_t total) {
    if (!atomic_load_explicit(&current.is_set, memory_order_relaxed))
        return;
    pthread_mutex_lock(&current.lock);
    *progress = (Progress){.handler = current.handler,
                           .user = current.user,
                           .latest = {nest->file, nest->line, 0, (long long)total},
                           .due = kiln_now() + SECONDS_A_ROUND};
    pthread_mutex_unlock(&current.lock);
}

/* A slice that is run again goes back, which the handler does not see. */
void kiln_report_progress(Progress *progress, uint64_t reached) {
    uint64_t done = reached - progress->first;
    if (!progress->handler || (long long)done <= progress->latest.done || (long long)done >= progress->latest.total ||
        kiln_now() < progress->due)
        return;
    progress->latest.done = (long long)done;
    progress->has_reported = true;
    progress->handler(&progress->latest, progress->user);
    progress->due = kiln_now() + SECONDS_A_ROUND / 2; /* or a round that ends a little early would be missed */
}

void kiln_end_progress(Progress *progress) {
    progress->latest.done = progress->latest.total;
    if (progress->has_reported)
        progress->handler(&progress->latest, progress->user);
}
