/* Which functions call which, short of the closed ones. */
#ifndef KILN_PASSES_CALL_GRAPH_H
#define KILN_PASSES_CALL_GRAPH_H

#include "ir/ir.h"

/* The functions that call this one and that it calls, directly or not; it is the first. Empty unless it is recursive.
 */
FunctionList cycle_of(Function *function);
/* Whether it, or one that it calls, does what only the host can. */
bool needs_the_host(Function *function);

/* A function that does the same as a recursive one without calling it again: its callers wait on the thread's stack. */
Function *without_recursion(Function *function);

#endif
