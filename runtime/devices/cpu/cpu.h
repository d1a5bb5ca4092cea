/* The CPU as a device: kernels run on the host's memory, in parts, on a pool of threads. */
#ifndef KILN_CPU_H
#define KILN_CPU_H

#include "base/base.h"

/* The threads that the affinity mask allowed at the first use. */
unsigned kiln_cpu_threads(void);

/* Depends on nothing else, so that sums are grouped the same way on every machine. */
size_t kiln_cpu_part_count(uint64_t iterations);

typedef struct {
    const kiln_rt_kernel *kernel;
    const void *args;
    const kiln_rt_shape *shape;
    char *states;         /* out: one for each part */
    const char *prefixes; /* one for each part, or null */
    size_t prefix_size;
} CpuJob;

void kiln_cpu_run(const CpuJob *job);

#endif
