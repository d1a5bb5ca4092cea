/* Runs normalised IR on symbolic values, to learn its loops and every address that it touches.
 *
 * Only integers and pointers are followed. Whatever cannot be is an ATOM_UNKNOWN, never a guess. */
#ifndef KILN_ANALYSIS_RUN_H
#define KILN_ANALYSIS_RUN_H

#include "analysis/access.h"

typedef struct {
    Block prologue, code, epilogue; /* the host runs the first and the last, around a nest */
    ExprList unstable;              /* loads of what the code may have changed */
    VarList scans;                  /* the host learns their ATOM_TOTAL before it needs the footprint */
    VarList rising;                 /* those of them that are to be assumed never to shrink */
} Subject;

typedef struct {
    Loop *root;
    AccessList accesses;
    LIST(Source) assumptions;     /* conditions for the host to check: mostly, that some arithmetic does not wrap */
    PolyList multipliers, scales; /* constants of products and of pointer steps: some are the lengths of rows */
    Table settled;                /* by Var: its Poly after the prologue, if that changed it */
} Run;

Run *run_symbolically(const Subject *subject);
/* The value of an integer or pointer variable when the code starts. */
const Poly *settled_value(const Run *run, const Var *var);

#endif
