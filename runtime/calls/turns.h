/* Where a call that is not put off waits for the asynchronous calls before it. */
#ifndef KILN_CALLS_TURNS_H
#define KILN_CALLS_TURNS_H

#include "calls/queue.h"

/* What kiln_rt_enter leaves in `refused`, beside 0 and 1. */
enum { AWAITS_TURN = 2 };

/* A job's own calls are within its claim. */
static inline bool kiln_must_take_turns(void) { return kiln_anything_in_flight() && !kiln_thread.lane; }

/* For a data function, or a call whose footprint is unknown. */
kiln_status kiln_take_turn_at(Span span, bool writes);

#endif
