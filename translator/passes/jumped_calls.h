/* Calls as jumps, for a body that is written once: a caller leaves its number in a variable, and the body ends in a
 * jump back to the caller that has that number. */
#ifndef KILN_PASSES_JUMPED_CALLS_H
#define KILN_PASSES_JUMPED_CALLS_H

#include "ir/ir.h"

typedef struct {
    const Expr *return_to; /* an int; no caller has the number 0 */
    Block returns;         /* goes after the body, once all of its calls have been made */
} Callers;

/* Appends the jump to `start`, and the place that it comes back to. */
void call_by_jump(Callers *callers, Label *start, Span span, Block *out);
/* In a body that serves several calls, a promise would outlast the call that made it. */
Block without_promises(Block body);

#endif
