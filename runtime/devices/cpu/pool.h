/* The threads that run kernels. Any thread may call these at any time. */
#ifndef KILN_CPU_POOL_H
#define KILN_CPU_POOL_H

#include "base/base.h"

typedef void PoolTask(void *context, size_t index);

/* Runs the task for each index below `count`, which is below 2^32, on this thread and up to `threads - 1` others.
 * Returns the milliseconds, by kiln_clock, that went on starting threads. */
double kiln_pool_run(unsigned threads, PoolTask *task, void *context, size_t count);
/* Ends the threads, unless they are at work. The next run starts new ones. */
void kiln_pool_stop(void);

#endif
