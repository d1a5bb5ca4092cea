/* The figures of a thread's outermost call or data function, for KILN_TRACE, KILN_PROFILE and kiln_last_call. */
#ifndef KILN_TRACE_H
#define KILN_TRACE_H

#include "base/timeline.h"
#include "calls/frames.h"

static inline bool wants_stats(void) {
    return kiln_thread.collects_stats || kiln_environment()->trace || kiln_is_profiling;
}

void kiln_begin_stats(void);
void kiln_end_call_stats(const char *function, Site site);
void kiln_end_data_stats(const char *function, Site site);

#endif
