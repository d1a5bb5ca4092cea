/* Which of a kernel's accesses cannot meet. */
#ifndef KILN_LANES_ALIASING_H
#define KILN_LANES_ALIASING_H

#include "lanes/build.h"
#include "plan/plan.h"

/* Whether a store and another access share no byte, in any passes. The nest's tests at the call have held. */
bool are_kept_apart(const Nest *nest, const Expr *store, const Expr *other);
/* Or else their pointers are equal, as when one array is passed twice. */
bool are_apart_or_in_place(const Nest *nest, const Expr *store, const Expr *other);
/* Whether they share none while their variables have the same values. */
bool are_side_by_side(const Expr *a, const Expr *b);

/* The EXPR_DEREF of prepared code that are stored to, or all of them. */
ExprList accesses_in(Block block, bool only_stores);

#endif
