/* Says what the plan does with a program, as text or as a web page. */
#ifndef KILN_EXPLAIN_EXPLAIN_H
#define KILN_EXPLAIN_EXPLAIN_H

#include "plan/plan.h"

typedef struct Findings Findings;

/* The plan is null if the source could not be read. It must be free of errors for the kernels to be shown. */
Findings *study(const char *path, const Plan *plan, bool has_kernels);
Text write_explanation(const Findings *findings);
/* One HTML file that needs no other. */
Text write_report(const Findings *findings, Diagnostics *diagnostics);

#endif
