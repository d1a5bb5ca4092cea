/* KILN_PROFILE: calls in the timeline, and the summary that is printed at exit. */
#ifndef KILN_PROFILE_H
#define KILN_PROFILE_H

#include "base/timeline.h"
#include "calls/frames.h"

/* For an outermost call or a data function that has just ended. */
void kiln_profile_call(const char *function, bool is_data, Site site, const kiln_call_stats *stats);

#endif
