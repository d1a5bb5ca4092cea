/* The start of a compute function, where it takes its turn among asynchronous calls or is saved for later. */
#ifndef KILN_HOST_TURNS_H
#define KILN_HOST_TURNS_H

#include "host/writer.h"

/* Begins the call of the current function, whose kiln_rt_function has this name, and returns if it is not to run. */
const char *turn_text(HostWriter *h, const char *descriptor);

#endif
