/* Telling the user: errors and the trace. No lock may be held. */
#ifndef KILN_REPORT_H
#define KILN_REPORT_H

#include "calls/frames.h"

/* Reports the thread's pending failure, if the status is one, and gives the status back. Without a handler it exits. */
kiln_status kiln_report(kiln_status status, Site site);

/* For a failure within a compute function. It returns only under a launch, whose later work is then refused. */
void kiln_fail_call(kiln_status status);

static inline bool wants_stats(void) { return kiln_thread.collects_stats || kiln_environment()->trace; }

void kiln_begin_stats(void);
void kiln_end_call_stats(const char *function, Site site);
void kiln_end_data_stats(const char *function);

#endif
