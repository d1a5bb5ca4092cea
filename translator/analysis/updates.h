/* Recognises stores that fold a value into memory, which may be made atomic. */
#ifndef KILN_ANALYSIS_UPDATES_H
#define KILN_ANALYSIS_UPDATES_H

#include "ir/ir.h"

/* The operators that wrap alike at every width, and whose order does not matter. */
bool is_ring_operator(Op op);

/* If the statement is `*p = *p op x` for an operator whose order does not matter, gives it as a STMT_UPDATE. */
const Stmt *as_update(const Stmt *stmt);

#endif
