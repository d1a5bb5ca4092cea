/* The math functions that prepared code still calls. Each is an instruction, or else devlib's code run in lanes. */
#ifndef KILN_LANES_LIBRARY_H
#define KILN_LANES_LIBRARY_H

#include "ir/program.h"
#include "lanes/build.h"

/* It takes a few instructions, and has no branch. */
bool is_brief_math(const Function *callee);
/* Its name in kiln/lanes.h without the type, such as "sqrt"; null if gangs of this width have no such operation. */
const char *lane_operation(const Function *callee, int width);

/* The function, or one of devlib that does the same sooner in lanes. */
Function *version_for_lanes(const Program *program, Function *function);
/* pow(x, 2) as a product; anything else as it is. */
const Expr *without_square_call(const Expr *expr, Block *out);

/* Joins products with the sums that they feed, and keeps the C compiler from joining any others. */
Block fuse_products(Block block);
/* Only the second. */
Block round_products(Block block);

#endif
