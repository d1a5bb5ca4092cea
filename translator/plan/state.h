/* How parts of a fold start and combine. */
#ifndef KILN_PLAN_STATE_H
#define KILN_PLAN_STATE_H

#include "analysis/folds.h"

const Expr *identity_of(Op op, const Type *type);
/* `a` is the earlier part's. */
const Expr *combine_values(const Fold *fold, const Expr *a, const Expr *b);

#endif
