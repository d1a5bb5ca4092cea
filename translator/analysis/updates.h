/* Recognises stores that fold a value into memory, which may be made atomic. */
#ifndef KILN_ANALYSIS_UPDATES_H
#define KILN_ANALYSIS_UPDATES_H

#include "ir/ir.h"

/* The operators that wrap alike at every width, and whose order does not matter. */
bool is_ring_operator(Op op);

/* If the statement is `*p = *p op x` for an operator whose order does not matter, gives it as a STMT_UPDATE. */
const Stmt *as_update(const Stmt *stmt);

/* If it keeps the lesser or the greater of `*p` and x there, gives it as an atomic, under whatever else it tests. That
 * differs only in which of two equal zeros stays. */
const Stmt *as_atomic_extreme(const Stmt *stmt);

#endif
