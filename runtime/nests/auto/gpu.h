/* The GPU that `auto` may use, and its rates. Any thread may call these. */
#ifndef KILN_AUTO_GPU_H
#define KILN_AUTO_GPU_H

#include "nests/auto/model.h"

/* Whether there is one, or it is time to look. A program looks only once it has spent as long as that takes on nests
 * that a GPU might speed up. */
bool kiln_may_use_gpu(void);
/* Likewise for a nest that is expected to take this long on the CPU, and whose data is there. It adds that time up. */
bool kiln_is_worth_weighing_gpu(const Prospect *prospect, double cpu_seconds);
/* Leaves `gpu` null if there is none. It fails at most once. */
kiln_status kiln_find_gpu(Device **gpu);

/* Once one is found: how many are of its kind, itself included. */
int kiln_count_like_gpus(void);
/* Opens at most `most` of these, and returns how many could be. */
int kiln_open_like_gpus(Device **gpus, int most);

/* Once one is found. Of two threads that store at once, either may win. */
GpuRates kiln_gpu_rates(void);
void kiln_store_gpu_rates(const GpuRates *rates);

#endif
