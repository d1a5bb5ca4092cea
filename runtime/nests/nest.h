/* Running one loop nest: on which device, and how. */
#ifndef KILN_NEST_H
#define KILN_NEST_H

#include "base/settings.h"
#include "devices/device.h"
#include "footprint/footprint.h"

/* A kernel with its footprint at this call. A scan has two stages, its survey first; any other nest has one. */
typedef struct {
    const kiln_rt_kernel *kernel;
    Footprint footprint;
    bool is_known; /* the footprint has been derived */
} Stage;

/* How a device's threads share the iterations. */
typedef struct {
    Variant variant;
    uint32_t items;
    uint64_t groups;
} Layout;

typedef struct {
    const kiln_rt_nest *nest;
    char *args;
    kiln_rt_shape shape;
    Stage survey, main;
    const char *why; /* one word on why it must run in order on the host, or null */

    /* Of the attempt on one device. */
    Device *device; /* null: the CPU */
    Layout layout;
    char *prefixes; /* the survey's state just before each part or group */
    Buffer thread_prefixes;
} NestRun;

/* Runs the nest on the first of the setting's devices that can. If it sets `why`, it has instead made the host current
 * for the user's own loops. */
kiln_status kiln_run_nest(NestRun *run, const Setting *setting);

/* For a nest whose `why` is settled already. */
kiln_status kiln_leave_nest_to_host(NestRun *run);

/* Waits for what this thread has queued. */
kiln_status kiln_finish_queued(void);

/* ---- For the files of this folder ---- */

/* Folds the parts' states into the arguments. For a survey, notes the prefixes on the way. */
void kiln_fold_states(NestRun *run, const Stage *stage, const char *states, size_t count);

kiln_status kiln_run_stage_on_cpu(NestRun *run, Stage *stage);
kiln_status kiln_run_stage_on_device(NestRun *run, Stage *stage);

/* With `singly`, each thread takes one iteration. */
kiln_status kiln_lay_out(const kiln_rt_nest *nest, const kiln_rt_shape *shape, const Device *device, bool singly,
                         Layout *layout);

#endif
