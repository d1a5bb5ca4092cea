/* The CPU as a device: kernels run on the host's memory, in parts, on a pool of threads. */
#ifndef KILN_CPU_H
#define KILN_CPU_H

#include "base/base.h"

/* KILN_THREADS, or else the threads that the affinity mask allowed at the first use. */
unsigned kiln_cpu_threads(void);

/* The threads that a job gets. */
typedef enum {
    CREW_AS_NEEDED,      /* by its shape's estimate */
    CREW_ALONE,          /* the calling one */
    CREW_ALONE_AT_FIRST, /* and the others once it has turned out long */
    CREW_ALL
} Crew;

typedef struct {
    const kiln_rt_kernel *kernel;
    const void *args;
    const kiln_rt_shape *shape;
    unsigned flags; /* of the nest's main kernel, whose parts a survey shares */
    Crew crew;
    bool bypasses_cache;
    uint64_t first, end;  /* the iterations to run; an `end` of 0 stands for the shape's */
    char *states;         /* out: one for each part */
    const char *prefixes; /* one for each part, or null */
    size_t prefix_size;
    /* Null, or called around each part, on the thread that runs it. Parts are numbered in the iterations' order. */
    void (*before_part)(void *context, size_t part), (*after_part)(void *context, size_t part);
    void *context;
} CpuJob;

/* The parts of a job that has states, prefixes or hooks. They depend on its iterations, shape and flags alone, so that
 * sums are grouped the same way by any number of threads. Other jobs are cut as suits the threads. */
size_t kiln_cpu_part_count(const CpuJob *job);

void kiln_cpu_run(const CpuJob *job);

#endif
