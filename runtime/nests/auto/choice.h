/* Choosing a way to run a nest, and learning from how long it took. */
#ifndef KILN_AUTO_CHOICE_H
#define KILN_AUTO_CHOICE_H

#include "nests/auto/model.h"

/* What a thread's nests have missed since their data last moved. Moving it pays once that has grown to the cost of
 * moving it, which is how a time loop finds its way to the GPU, and back. */
typedef struct {
    double missed_on_gpu, missed_on_host;
    History *first;     /* of this call's nests for which a GPU was weighed */
    double nests, gain; /* their number, and the GPU's gain over all of them, copies aside */
} Ledger;

typedef struct {
    Way way;
    const char *why;                 /* one word for the trace */
    double cpu_seconds, gpu_seconds; /* expected, with copies; the second is 0 if no GPU was weighed */
    bool is_split;                   /* among the CPU and the GPUs; `way` is then the one that would be best alone */
} Choice;

/* With a null `gpu`, among the CPU's ways. */
Choice kiln_choose_way(History *history, const Prospect *prospect, const GpuRates *gpu, Ledger *ledger);
/* The least that the CPU is expected to take, without copies. */
double kiln_best_cpu_time(History *history, const Prospect *prospect);
/* Asked once for a run on the GPU. Timing a short kernel costs more than the kernel, which could have been queued. */
bool kiln_wants_gpu_timed(History *history);
/* After a run of the way last chosen. `seconds` leaves out copies and compiling. */
void kiln_note_time(History *history, const Prospect *prospect, double seconds);
/* Before that, for a kernel on the CPU: how much of the time had passed when it started. */
void kiln_note_set_up(History *history, double seconds, double all_seconds);
/* With `keeps_data`, later calls find the data where it is now. */
void kiln_close_ledger(Ledger *ledger, bool keeps_data);

#endif
