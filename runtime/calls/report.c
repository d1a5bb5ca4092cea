/* Hands a failure to the error handler, keeps it for a later wait, or prints it and exits. */
#include "calls/report.h"

#include "base/stats.h"
#include "calls/process.h"
#include "calls/queue.h"
#include "memory/residency.h"
#include "nests/nest.h"

#include <stdio.h>
#include <stdlib.h>

enum { MESSAGE_BYTES = 4096 + sizeof(Failure) };

typedef struct {
    kiln_error_handler function;
    void *user;
} Handler;

/* Under the queue's lock, which a fork leaves free. */
static Handler current_handler;
static atomic_bool has_handler, is_failing;

_Thread_local kiln_status (*kiln_before_report)(kiln_status status);

void kiln_on_error(kiln_error_handler handler, void *user) {
    kiln_start_runtime();
    kiln_lock_queue();
    current_handler = (Handler){handler, user};
    atomic_store(&has_handler, handler != NULL);
    kiln_unlock_queue(false);
}

bool kiln_has_handler(void) { return atomic_load(&has_handler); }
bool kiln_is_failing(void) { return atomic_load(&is_failing); }

static void write_message(char message[MESSAGE_BYTES], Site site) {
    const Failure *failure = kiln_failure();
    if (failure->file)
        site = (Site){failure->file, failure->line};
    if (site.file)
        snprintf(message, MESSAGE_BYTES, "%.4000s:%d: %s", site.file, site.line, failure->text);
    else
        snprintf(message, MESSAGE_BYTES, "%s", failure->text);
}

static void call_handler(Handler handler, kiln_status status, const char *message) {
    size_t depth = kiln_thread.frames.count;
    Stats stats = kiln_stats;
    kiln_push_frame(FRAME_HANDLER, &stats, (Site){0});
    handler.function(status, message, handler.user);
    kiln_pop_frames(depth);
    kiln_stats = stats;
}

static void report(kiln_status status, Site site, bool may_return) {
    if (kiln_before_report)
        status = kiln_before_report(status);
    char message[MESSAGE_BYTES];
    write_message(message, site);
    /* A handler, like exit, runs code that may read any array and may never come back. */
    kiln_end_residency();
    kiln_finish_queued();

    kiln_lock_queue();
    Handler handler = current_handler;
    kiln_unlock_queue(false);
    if (handler.function)
        call_handler(handler, status, message);
    if (handler.function && may_return)
        return;
    fprintf(stderr, "kiln: error: %s\n", message);
    atomic_store(&is_failing, true);
    kiln_stop_queue();
    exit(1);
}

kiln_status kiln_report(kiln_status status, Site site) {
    if (status != KILN_OK)
        report(status, site, true);
    return status;
}

void kiln_exit_with(kiln_status status) {
    report(status, top_frame() ? top_frame()->site : (Site){0}, false);
    abort();
}

static void capture(Failure *captured, Site site) {
    *captured = *kiln_failure();
    if (!captured->file) {
        captured->file = site.file;
        captured->line = site.line;
    }
    kiln_end_residency();
    kiln_finish_queued();
}

void kiln_fail_call(kiln_status status) {
    if (status == KILN_OK || launch_has_failed())
        return;
    Site site = top_frame() ? top_frame()->site : (Site){0};
    if (current_launch() && current_launch()->captured)
        capture(current_launch()->captured, site);
    else
        report(status, site, current_launch() != NULL);
    if (current_launch())
        current_launch()->status = status;
}
