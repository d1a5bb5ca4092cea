/* Which objects a pointer may lead into, whatever the order of the statements.
 *
 * The symbolic run knows more, but loses a pointer that jumps or recursion carry round a loop, or that is kept among
 * the thread's own variables in memory. This tells it at least the object. */
#ifndef KILN_ANALYSIS_ORIGINS_H
#define KILN_ANALYSIS_ORIGINS_H

#include "ir/ir.h"

typedef struct {
    VarList inputs; /* wherever these point when the code starts */
    VarList listed; /* objects and functions that a constant's initialiser names */
    VarList own;    /* the thread's and the group's variables; one that DEVICE_ALLOCATE sets stands for its block */
    bool is_unknown;
} Origin;

typedef struct Origins Origins;

/* Needs normalised IR whose variables in the host's memory have been lifted. */
Origins *find_origins(Block code);
Origin origin_of_value(Origins *origins, const Expr *value);

#endif
