/* Runs normalised IR on symbolic values, to learn its loops and every address that it touches.
 *
 * Only integers and pointers are followed. Whatever cannot be is an ATOM_UNKNOWN, never a guess. */
#ifndef KILN_ANALYSIS_RUN_H
#define KILN_ANALYSIS_RUN_H

#include "analysis/access.h"

/* A variable that takes each value from 0 to below `count`, in all combinations with the others. */
typedef struct {
    const Var *var;
    const Poly *count;
    const Poly *slice_low, *slice_high; /* as in Loop */
} Counter;

typedef struct {
    Block prologue, code, epilogue; /* the host runs the first and the last, around a nest */
    ExprList unstable;              /* loads of what the code may have changed */
    VarList scans;                  /* the host learns their ATOM_TOTAL before it needs the footprint */
    VarList rising;                 /* those of them that are to be assumed never to shrink */
    LIST(Counter) counters;         /* the code runs as if in a loop for each, the first outermost */
    bool signed_wraps;              /* -fwrapv */
    bool must_run;                  /* the host has no code to fall back on */
    Table blurred; /* the objects that are taken whole, and whose values are not followed; if any, nothing is assumed */
} Subject;

typedef struct {
    const Poly *pointer, *bytes;
} Reachable;

typedef struct {
    Loop *root;
    LIST(Reachable) promises;
    AccessList accesses;
    LIST(Source) assumptions;     /* conditions for the host to check: mostly, that some arithmetic does not wrap */
    PolyList multipliers, scales; /* constants of products and of pointer steps: some are the lengths of rows */
    Table settled;                /* by Var: its Poly after the prologue, if that changed it */
    Table shared_bytes;           /* a Poly by shared Var */
    const Stmt *stray_call;       /* through a pointer that may lead anywhere, as only the kernel will see */
} Run;

Run *run_symbolically(const Subject *subject);
/* The value of an integer or pointer variable when the code starts. */
const Poly *settled_value(const Run *run, const Var *var);

#endif
