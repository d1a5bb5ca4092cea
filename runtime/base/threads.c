/* A thread inherits its signal mask, so the mask is changed around its start, and no signal slips in. */
#include "base/threads.h"

#include "base/base.h"

#include <signal.h>
#include <sys/prctl.h>

int kiln_start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *context) {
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

void kiln_name_thread(const char *name) { prctl(PR_SET_NAME, name); }
