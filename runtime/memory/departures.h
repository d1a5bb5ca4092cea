/* The mirrors of a streamed nest's earlier slices, whose results travel home while the device works on the next one. */
#ifndef KILN_DEPARTURES_H
#define KILN_DEPARTURES_H

#include "memory/registry.h"

/* Queues the mirror's results, frees its buffer, and takes it from the thread's own. */
kiln_status kiln_depart(Mirror *mirror);
/* Waits for any results that are on their way to this span. */
kiln_status kiln_await_departures(Device *device, Span span);

/* After each slice: starts the device on it, and waits for the slice before. */
kiln_status kiln_pass_on(Device *device);
/* After the last, even after a failure. If this fails, results are lost. */
kiln_status kiln_end_departures(Device *device);

#endif
