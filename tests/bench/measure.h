/* The measurements behind the rows of the table. Each exits if a result is wrong. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "timing.h"
#include "workloads/workload.h"

/* How the data reaches the device, for Kiln and the peer alike. The runtime reads KILN_MEMORY once, so a process can
 * measure only one of them. */
typedef enum {
    PATH_DEFAULT, /* imported where the device shares the host's memory, else copied */
    PATH_COPY,    /* staged copies in every call, as on a discrete card */
    PATH_KEPT     /* already on the device: the kernels alone */
} MemoryPath;

/* Milliseconds for the work, against the hand-written shaders. */
Figures measure_work(const Workload *workload, MemoryPath path, bool quick);
/* Milliseconds for the work, against submitting an empty command buffer and waiting for it. */
Figures measure_against_bare_submit(const Workload *workload, MemoryPath path, bool quick);
/* MiB that the process grows by, against the arrays, one device copy of them and 64 MiB of staging. */
Figures measure_peak_memory(const Workload *workload, MemoryPath path);
/* Milliseconds for kilnc on the FFT sample, against clang -O2 -c. */
Figures measure_translation(bool quick);
/* Not where the benchmark has been carried without them. */
bool can_translate(void);

#endif
