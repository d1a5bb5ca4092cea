/* Whether a nest is better shared among the CPU and the GPUs than left to the faster of them. */
#ifndef KILN_AUTO_SPLITTING_H
#define KILN_AUTO_SPLITTING_H

#include "nests/auto/model.h"

/* The time that a split is expected to take, given each side's own with its copies; 0 if it would not pay. */
double kiln_time_if_split(const History *history, const Prospect *prospect, double cpu_seconds, double gpu_seconds);
/* `seconds` is all of the run, with its copies. */
void kiln_note_split(History *history, const Prospect *prospect, double seconds);

#endif
