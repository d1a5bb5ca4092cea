/* Says how a marked function reaches the place of a message. */
#ifndef KILN_FRONT_CALL_CHAIN_H
#define KILN_FRONT_CALL_CHAIN_H

#include "ir/program.h"

/* Adds a note to the last message for each call on the way from `marked` to `at`; none if `at` is in `marked` itself.
 * The first call comes after `from`, which may be zero. */
void note_call_chain(const Program *program, const Function *marked, Span from, Span at);

#endif
