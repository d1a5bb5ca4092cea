/* Telling the user of errors. No lock may be held. */
#ifndef KILN_REPORT_H
#define KILN_REPORT_H

#include "calls/frames.h"

/* Reports the thread's pending failure, if the status is one, and gives the status back. Without a handler it exits. */
kiln_status kiln_report(kiln_status status, Site site);

/* For a failure within a compute function. It returns only under a launch, whose later work is then refused. */
void kiln_fail_call(kiln_status status);

/* For a failure that nothing can return. It exits even if a handler returns. */
_Noreturn void kiln_exit_with(kiln_status status);

bool kiln_has_handler(void);
/* If set, it hears of this thread's failures first, and may put another in their place. Ranks tell each other so. */
extern _Thread_local kiln_status (*kiln_before_report)(kiln_status status);
/* Whether an error has been printed, and the process is exiting for it. */
bool kiln_is_failing(void);

#endif
