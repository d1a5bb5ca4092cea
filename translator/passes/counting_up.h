/* The plainest of loops, which can be taken apart without a symbolic run. */
#ifndef KILN_PASSES_COUNTING_UP_H
#define KILN_PASSES_COUNTING_UP_H

#include "ir/ir.h"

/* Whether `start` sets an integer of 32 bits or more to a constant that is not negative, and `loop` changes it only by
 * adding 1 at the end of its body. */
bool counts_up_from_constant(const Stmt *start, const Stmt *loop);

#endif
