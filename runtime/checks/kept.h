/* Finds host changes to kept data that kiln_changed was not told of, on any device. */
#ifndef KILN_CHECKS_KEPT_H
#define KILN_CHECKS_KEPT_H

#include "nests/nest.h"

/* Before a nest runs. `is_async`: the program goes on beside it. */
kiln_status kiln_check_kept(const NestRun *run, bool is_async);
/* At the end of an outermost call: remembers the kept bytes that its checked nests touched. */
void kiln_remember_checked(void);
/* Before the program fetches these bytes. */
kiln_status kiln_check_fetch(Span span);

#endif
