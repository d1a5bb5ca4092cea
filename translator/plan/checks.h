/* What the files that write the code of --check share. All of them work on placed code. */
#ifndef KILN_PLAN_CHECKS_H
#define KILN_PLAN_CHECKS_H

#include "plan/assembly.h"

/* instrument.c: puts before each statement whatever `instrument` gives for the expressions that it will evaluate.
 * `store` is that statement where the expression is its target, and else null. */
typedef void Instrument(void *context, const Expr *expr, const Stmt *store, Block *out);
Block instrumented(Block code, Instrument *instrument, void *context);

/* object_bounds.c: the object that an access must stay in. */
typedef struct {
    const Expr *begin; /* null if the translator knows of no object */
    const Expr *bytes; /* negative if the kernel turns out to know of none */
} Bounds;

Bounds bounds_of_variable(const Assembly *a, const Var *var);
/* Of what a pointer from the host points into. */
Bounds bounds_of_base(Assembly *a, Atom *base);
Bounds bounds_of_access(Assembly *a, const Access *access);
/* Notes the size of each variable-length array, for the last of those. */
Block with_allocations_noted(Assembly *a, Block code);

/* provenance.c: the same, as the kernel finds it, for a pointer that may lead into one of several objects. */
typedef struct Provenance Provenance;

Provenance *new_provenance(Assembly *a, Block code);
Bounds bounds_of_pointer(Provenance *p, const Expr *pointer);
/* Adds the statements that compute what has been asked for. */
Block with_provenance(Provenance *p, Block code);

#endif
