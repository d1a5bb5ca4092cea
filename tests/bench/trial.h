/* A workload's arrays, the results that plain C gives for them, and calls of Kiln on them. What goes wrong exits. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "workloads/workload.h"

#include <kiln.h>
#include <stdbool.h>

typedef struct {
    const Workload *workload;
    void *arrays[MOST_ARRAYS], *references[MOST_ARRAYS];
    bool is_kept; /* Kiln leaves the arrays on its device between calls */
} Trial;

/* Makes the arrays, and fills the inputs. */
Trial begin_trial(const Workload *workload);
void end_trial(const Trial *trial);

/* Starts no thread and no driver, so the process may still fork. */
void compute_references(Trial *trial);
/* Also spoils the outputs, so that the next contender cannot pass on them. */
void check_outputs(const Trial *trial, const char *contender);

/* These do nothing unless `is_kept`. */
void keep_arrays(const Trial *trial);
void release_arrays(const Trial *trial);

void run_kiln(const Trial *trial);
/* Also makes sure that the kernels ran there. */
kiln_call_stats run_kiln_on(const Trial *trial, const char *device);

#endif
