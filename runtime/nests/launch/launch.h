/* One kernel on its way through a device with its own memory. */
#ifndef KILN_LAUNCH_H
#define KILN_LAUNCH_H

#include "memory/placement.h"
#include "nests/stages.h"

/* One buffer holds the small things that a kernel gets besides its push constants. The control block is first, and all
 * that comes before the states is uploaded. */
typedef struct {
    uint64_t args, ranges, prefixes, states, size; /* offsets */
    Buffer buffer, log, stacks, workspace;
} Scratch;

typedef struct {
    NestRun *run;
    const Stage *stage;
    bool guarded; /* it may fail, and then its writes are undone */
    const Pipeline *pipeline;
    Placement placement;
    Scratch scratch;
    char *args;              /* relocated */
    bool has_begun;          /* some of it has been queued */
    kiln_rt_control control; /* as last read back */
} Launch;

static inline bool pushes_args(const Launch *launch) {
    return launch->run->nest->device_args_size <= KILN_RT_PUSHED_ARGS;
}

/* scratch.c */
kiln_status kiln_prepare_scratch(Launch *launch);
/* These wait for the device. The first also reads the control block of a guarded launch. The caller frees the results.
 */
kiln_status kiln_read_results(Launch *launch, char **states);
kiln_status kiln_read_log(const Launch *launch, Log *log);
void kiln_release_scratch(Launch *launch);

/* rounds.c: queues the slice's groups. A guarded launch may stop early, once it is sure to fail. */
kiln_status kiln_dispatch_in_rounds(Launch *launch);

#endif
