/* The events that the program holds, and the jobs that they stand for. */
#ifndef KILN_EVENTS_H
#define KILN_EVENTS_H

#include "calls/queue.h"

/* At exit: tells of the first call that failed and was never waited for. */
void kiln_report_unwaited(void);

void kiln_lock_events(void);
void kiln_unlock_events(void);

#endif
