/* KILN_VERIFY: a nest runs as it was written, its writes are taken back, and then its kernels run from the same start.
 *
 * In this order, what is taken back was changed by the user's own loop alone. */
#ifndef KILN_CHECKS_VERIFY_H
#define KILN_CHECKS_VERIFY_H

#include "nests/nest.h"

/* Whether a loop that is being verified has called this deep. A loop that was left by a jump is given up. */
bool kiln_is_within_plain_loop(size_t depth);

/* Sets `has_begun` if the loop is now to run as written, with kiln_end_verifying after it. */
kiln_status kiln_begin_verifying(const NestRun *run, size_t depth, bool *has_begun);
/* `tolerance` is negative unless the user has given one. The program goes on with plain C's results. */
kiln_status kiln_end_verifying(const Setting *setting, double tolerance);

#endif
