/* Passes from IR to IR. Each has a file of its own. */
#ifndef KILN_PASSES_PASSES_H
#define KILN_PASSES_PASSES_H

#include "ir/ir.h"

/* Runs the passes that passes.c lists, in order, and verifies each one's result.
 * What is left has no call but of closed functions, no block, and no jump but `break`, unless it left `block`. */
Block normalise(Block block);
/* The same for a closed function's own body, once. */
void normalise_function(Function *function);
/* The same for a grid kernel's body. If that `is_large`, calls of one helper may share its code. */
Block normalise_kernel(Block body, bool *is_large);

/* Replaces the gotos and labels, of those labels that have all their gotos in the block. */
Block remove_gotos(Block block);
/* Replaces each STMT_CALL with the callee's body, so that every pointer's origin can be seen. */
Block inline_calls(Block block);
/* The calls of `kept` become opaque statements instead. */
Block inline_calls_but(Block block, FunctionList kept);
/* The function as it is inlined: with no recursion and no goto. */
const Function *inlinable(Function *function);
/* Replaces blocks and their exits with ifs, breaks and flags. Needs no calls. */
Block structure_jumps(Block block);
/* Puts in place of a pointer variable the value that it always has. */
Block forward_pointers(Block block);
/* Puts in place of a variable the one constant that it is ever given. It costs the code its names. */
Block forward_constants(Block block);
/* Gives a variable's unrelated uses different variables, and drops the declarations that no read sees. The code has
 * no blocks and no exits. */
Block rename_webs(Block block, VarList kept);
/* Takes the one branch of each `if` whose condition has become a constant. */
Block decide_branches(Block block);
/* Turns accesses through the address of a variable into accesses of the variable, where their types agree. */
Block resolve_locals(Block block);
/* The same for accesses through another type, as in unions. */
Block reinterpret_locals(Block block);

/* Makes the statements under `omp atomic` so, and asserts the loops that waited for that. Comes before normalising. */
Block make_atomic(Block block);
bool has_omp_atomic(Block block);
/* Replaces the operations on the thread's stack, in a whole kernel. Needs normalised IR. */
Block use_stack(Block block);

/* Keeps what computes `wanted`, and with `keeps_stores`, what changes memory. Needs normalised IR. */
Block remove_dead_code(Block block, VarList wanted, bool keeps_stores);
/* Inlines the calls of closed helpers whose arguments depend on `sources`. Needs normalised IR, and gives it. */
Block expose_calls(Block block, VarList sources);

/* Writes out the short inner loops that store where only their own counter says. */
const Stmt *unroll_accumulators(const Stmt *loop);
/* Loads only those members of a struct that the code goes on to use. Its structs must not outlive it. */
Block narrow_loads(Block code);
/* Moves to the prologue the integers that come from floats which the code does not change, short of `varying`. */
Block hoist_real_bounds(Block code, Block *prologue, VarList varying);
/* Rewrites the stores that can be put as statements for which `is_update` holds. Leaves dead code. */
Block gather_updates(Block block, bool (*is_update)(const Stmt *stmt));

/* Makes `out[count] = x; count += keep;` store only what stays. Null if the loop is no such filter. */
const Stmt *guard_filter_stores(const Stmt *loop, const Var *count);

/* Adds every function that the block reaches through EXPR_CALL, callees first, short of devlib's. */
void add_called_functions(FunctionList *functions, Block block);
/* Whether it calls a helper that may trap or never end, and so must not be evaluated where C would not. */
bool has_risky_call(const Expr *expr);

#endif
