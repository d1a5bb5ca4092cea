/* What the files of this folder share: the steps from a range of iterations down to one kernel on one device. */
#ifndef KILN_STAGES_H
#define KILN_STAGES_H

#include "nests/nest.h"
#include "nests/split/stand_ins.h"

#include <pthread.h>

/* A share runs beside others, so it writes nothing in the nest's arguments without the lock, and leaves kept ranges
 * alone: the host is current for all that the nest touches. */
struct Share {
    pthread_mutex_t *args_lock; /* null if it has the process to itself */
    char *args;                 /* what kernels read of them, as its own last derivation left it */
    char *state;                /* of the iterations that it has run since `has_state` was cleared */
    bool has_state;
    char *scanned;             /* a scan's state just before `done`, unless it only surveys */
    const StandIns *stand_ins; /* or null */
};

static inline const char *kernel_args(const NestRun *run) { return run->share ? run->share->args : run->args; }
static inline const StandIns *stand_ins_of(const NestRun *run, const Stage *stage) {
    return run->share && stage == &run->main ? run->share->stand_ins : NULL;
}
static inline bool has_company(const NestRun *run) { return run->share && run->share->args_lock; }

/* nest.c: tells the trace that a nest that was to be divided ran in one piece. */
void kiln_note_unsplit(const NestRun *run, const char *why);

/* slices.c: runs the range on the run's device, in as many slices as it takes, and moves `done` along. */
kiln_status kiln_run_range(NestRun *run, Slice range);

/* cuts.c */
typedef VECTOR(uint64_t) Cuts;
/* Whether the nest is sure to need more than KILN_MEMORY_LIMIT allows, or KILN_SLICES asks for slices anyway. */
bool kiln_exceeds_limit(NestRun *run);
/* Finds the ends of slices that each fit the device, or says what does not. */
kiln_status kiln_cut_to_fit(NestRun *run, Slice range, Cuts *cuts);

/* stages.c */
kiln_status kiln_derive_stage(NestRun *run, Stage *stage, Slice slice);
/* Derives the whole nest's footprint and makes its tests, which may set `why`. */
kiln_status kiln_examine(NestRun *run, Stage *stage);
/* Whether the run's device can be given what the stage touches. */
kiln_status kiln_check_reach(const NestRun *run, const Stage *stage);
kiln_status kiln_run_stage(NestRun *run, Stage *stage);
/* Folds the parts' states into the result. For a survey, notes the prefixes on the way. */
void kiln_fold_states(NestRun *run, const Stage *stage, const char *states, size_t count);
kiln_status kiln_play_stage_log(const NestRun *run, const Stage *stage, Log *log, uint64_t stack_bytes);

/* scans.c */
kiln_status kiln_run_scan_slice(NestRun *run);
/* Before a scan runs in slices: surveys all of it for the tests, which may set `why`. Free `scan` afterwards. */
kiln_status kiln_plan_scan(NestRun *run);
/* The same, around a survey that the caller sees to. After the second the main stage has the whole nest's footprint. */
kiln_status kiln_begin_survey(NestRun *run);
kiln_status kiln_end_survey(NestRun *run, const char *total);
/* Gives a share its own `scan`, for iterations that begin in the middle. */
kiln_status kiln_seek_scan(NestRun *run, const ScanPlan *plan, Slice range);
/* Exchanges the survey's state so far for the whole nest's, and back. Meanwhile a filter's output counts for nothing.
 */
void kiln_swap_scan_total(NestRun *run);
/* Makes the main stage's boxes true of the slice alone. */
void kiln_trim_scan_boxes(const NestRun *run, kiln_rt_box *boxes);

/* on_cpu.c and launch/on_device.c */
kiln_status kiln_run_stage_on_cpu(NestRun *run, Stage *stage);
kiln_status kiln_run_stage_on_device(NestRun *run, Stage *stage);
/* Whether the run's device has the limits and features for the nest. */
kiln_status kiln_check_support(const NestRun *run);

/* launch/layout.c */
kiln_status kiln_lay_out(const kiln_rt_nest *nest, const kiln_rt_shape *shape, Slice slice, const Device *device,
                         Allowance allowance, Layout *layout);

/* launch/allowance.c */
Allowance kiln_first_allowance(const NestRun *run);
/* After a shortage: whether the same slice is worth trying again. */
bool kiln_allow_more(NestRun *run);
/* The records that a log has room for, unless one iteration needs more. */
uint64_t kiln_most_log_records(const Device *device);
/* 0 if the user has set none. */
uint64_t kiln_chosen_stack_bytes(void);
#define LARGEST_STACK (8 * MIB)

#endif
