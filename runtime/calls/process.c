/* Lets calls in flight finish before the process exits or forks, and gives a child locks that nobody holds. */
#include "calls/process.h"

#include "calls/debugging.h"
#include "calls/events.h"
#include "calls/report.h"
#include "memory/registry.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* exit() runs the calling thread's destructors first. A function given to atexit would run only after a driver that was
 * loaded later has taken itself apart. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the C library's own names */
extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library) __attribute__((weak));
extern char __dso_handle __attribute__((visibility("hidden")));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void end_thread(void *unused) {
    (void)unused;
    kiln_drain(gettid() == getpid());
}

static void end_process(void) {
    kiln_drain(true);
    kiln_report_unwaited();
}

static void watch_exit(void) { atexit(end_process); }

void kiln_watch_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local bool is_watched;
    if (is_watched)
        return;
    is_watched = true;
    pthread_once(&once, watch_exit);
    if (__cxa_thread_atexit_impl)
        __cxa_thread_atexit_impl(end_thread, NULL, &__dso_handle);
}

/* The child then has every result, and can wait for the same events. */
static void before_fork(void) {
    if (!kiln_thread.lane)
        kiln_drain(true);
    kiln_enter_kept(true);
    kiln_kept_mirrors(EVERYWHERE); /* waits for those that are held */
    kiln_lock_events();
    kiln_lock_queue();
}

static void after_fork(bool in_child) {
    kiln_unlock_queue(in_child);
    kiln_unlock_events();
    kiln_leave_kept();
}

static void in_parent(void) { after_fork(false); }
static void in_child(void) { after_fork(true); }

static const char *find_site(int *line) {
    const Frame *top = top_frame();
    *line = top ? top->site.line : 0;
    return top ? top->site.file : NULL;
}

/* A shared library that holds the runtime is never unloaded: threads run its code, and pipelines and timings are found
 * by the addresses of its descriptors. A constructor, since its calls may all go to another library's copy. */
__attribute__((constructor)) static void stay_loaded(void) {
    Dl_info symbol;
    struct link_map *object = NULL;
    if (dladdr1(&__dso_handle, &symbol, (void **)&object, RTLD_DL_LINKMAP) && *object->l_name)
        dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static void start_once(void) {
    kiln_find_site = find_site;
    int users_errno = errno;
    pthread_atfork(before_fork, in_parent, in_child);
    kiln_read_debugging_variables();
    errno = users_errno;
}

void kiln_start_runtime(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
}
