/* A thread that was cancelled within the runtime or a driver would take their locks with it. */
#ifndef KILN_CANCELLING_H
#define KILN_CANCELLING_H

#include <pthread.h>

static inline int put_off_cancelling(void) {
    int before;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
    return before;
}

static inline void restore_cancelling(const int *before) { pthread_setcancelstate(*before, NULL); }

/* To the end of the block, from which nothing may jump. */
#define NO_CANCELLING const int cancelling __attribute__((cleanup(restore_cancelling), unused)) = put_off_cancelling()

#endif
