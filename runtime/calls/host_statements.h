/* What running a nest shares with the host statements around it. */
#ifndef KILN_HOST_STATEMENTS_H
#define KILN_HOST_STATEMENTS_H

#include "base/base.h"

/* While this is on, kiln_rt_peek takes a page that it has read to stay readable. */
void kiln_trust_pages(bool on);
/* Reports a failure. It ends that trust, since the handler's code, and the user's after it, may unmap memory. */
bool kiln_succeeded(kiln_status status);
/* Makes the host current for the footprint, unless `independent` is asked for and comes out true. */
kiln_status kiln_test_or_bring(const kiln_rt_footprint *described, void *args, bool *independent);

#endif
