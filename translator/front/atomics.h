/* What atomic objects and atomic built-ins share. */
#ifndef KILN_FRONT_ATOMICS_H
#define KILN_FRONT_ATOMICS_H

#include "front/lower.h"
#include "ir/device.h"

typedef struct {
    const Expr *pointer;
    const Type *type;
    const char *name;
    Span span;
    bool is_ordered;
} Atomic;

/* These two give the old value. */
const Expr *atomic_step(Lowering *l, Atomic object, AtomicOp op, const Expr *value, const Expr *expected);
const Expr *update_by_swapping(Lowering *l, Atomic object, NextValue next, const void *context);

const Expr *have_same_bits(Lowering *l, const Expr *a, const Expr *b);
/* What to add to an object of this type in order to add or subtract the value. */
const Expr *atomic_addend(const Expr *value, const Type *type, bool subtracts);

#endif
