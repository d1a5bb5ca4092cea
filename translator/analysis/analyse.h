/* The whole analysis of a piece of code: its symbolic run, with axes, and with no load taken for unchanged that the
 * code itself may have changed. */
#ifndef KILN_ANALYSIS_ANALYSE_H
#define KILN_ANALYSIS_ANALYSE_H

#include "analysis/run.h"

/* Adds to the subject's `unstable`, and runs it again, until that is so. */
Run *analyse(Subject *subject);
/* Whether the thread may have stored anything before the read, if it runs just one pass of each loop in `parallel`. */
bool follows_a_store(const Access *read, LoopList parallel);

#endif
