/* Passes that bring a function to the simple form which the rest of this folder works on. In prepared code
 *
 * - the only calls are of math functions that the C compiler knows;
 * - local variables are scalars, or flat arrays of scalars. Those whose address is taken are memory;
 * - a load is the whole value of an assignment to a variable, and a store's value holds no load;
 * - the operands that `&&`, `||` and `?:` may skip are harmless;
 * - a variable that is assigned once and never declared has that value wherever it is read.
 *
 * The arguments of a STMT_DEVICE are left as they are. */
#ifndef KILN_LANES_PREPARE_H
#define KILN_LANES_PREPARE_H

#include "lanes/build.h"

/* A prepared copy; null if the function is too large, or holds what these passes do not know. */
Function *prepare_for_lanes(const Function *function);
/* The function's parameters and result. */
VarList interface_of(const Function *function);

/* Inlines helpers, and turns into ifs the operators that guard what is not harmless. Fails if the code grows large. */
bool expand_helpers(Block *block, bool is_library);
/* Writes out the loops of a few passes, so that their private arrays can become scalars. */
Block unroll_short_loops(Block block);
/* Copies aggregates by their scalars, and gives each scalar a variable. Fails at a large copy. */
bool split_aggregates(Block *block, VarList kept);
/* Gives each load a statement, and reuses what has been loaded or stored. */
Block separate_loads(Block block);
/* Moves behind an if the stores that both its arms end with. */
Block join_stores(Block block);
/* Turns `if (a) x = b;` into a selection, so that x need not be assigned twice. */
Block choose_by_selection(Block block);
/* Replaces the variables that only copy a constant or another variable. */
Block forward_copies(Block block, VarList kept);
/* Counts for each variable the statements that set or declare it. Those that are `kept` count as set twice more. */
Table count_definitions(Block block, VarList kept);
int definitions_of(const Table *counts, const Var *var);

#endif
