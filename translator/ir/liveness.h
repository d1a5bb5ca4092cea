/* Whether a variable's value may still be read. Only an assignment to the whole of it ends its life. */
#ifndef KILN_IR_LIVENESS_H
#define KILN_IR_LIVENESS_H

#include "ir/ir.h"

/* Whether the block may read the value that the variable has on entry; `is_live_after` says the same of what follows.
 */
bool is_live_before(Block block, const Var *var, bool is_live_after);
/* Whether a function's body may read the value that the variable has right after `stmt`. */
bool is_live_after_stmt(Block body, const Stmt *stmt, const Var *var);
/* The variables whose value one pass of the loop may hand to the next. */
VarList carried_variables(const Stmt *loop);

#endif
