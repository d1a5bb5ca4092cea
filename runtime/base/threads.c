/* Gives the runtime's threads their stacks, signal masks and names. */
#include "base/threads.h"

#include "base/base.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#define LEAST_STACK (8 * MIB)
#define MOST_STACK (1024 * MIB)

/* Local arrays must fit as they would on the main thread. Where that has no limit, glibc would give only 2 MiB. */
static size_t stack_size(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_STACK, &limit) == 0 ? min_u64(max_u64(limit.rlim_cur, LEAST_STACK), MOST_STACK)
                                                : LEAST_STACK;
}

/* A thread inherits its signal mask, so the mask is changed around its start, and no signal slips in. */
static int start_without_signals(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                                 void *context) {
    static const int brought_on_itself[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPIPE, SIGPROF};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(brought_on_itself); i++)
        sigdelset(&blocked, brought_on_itself[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int error = pthread_create(thread, attributes, run, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

int kiln_start_thread(pthread_t *thread, void *(*run)(void *), void *context) {
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error)
        return error;
    pthread_attr_setstacksize(&attributes, stack_size());
    error = start_without_signals(thread, &attributes, run, context);
    pthread_attr_destroy(&attributes);
    return error;
}

void kiln_name_thread(const char *name) { prctl(PR_SET_NAME, name); }
