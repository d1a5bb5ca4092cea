/* One way of doing the workloads. Each runs in a process of its own, so it may keep its state in static variables, and
 * need free nothing. What goes wrong exits. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "workloads/workload.h"

typedef enum { READY, LACKS_KERNEL, LACKS_DEVICE } Readiness;

typedef struct {
    /* Does what a program would do only once. */
    Readiness (*prepare)(const Workload *workload, void *const *arrays);
    /* Does the work, and waits for it. */
    void (*run)(void);
    /* Null, or brings the outputs to the host's arrays. */
    void (*finish)(void);
    /* Null, or what the table should say of the device or library that it found. */
    const char *(*describe)(void);
} Peer;

/* What an optional peer's module exports. */
extern const Peer peer;

#endif
