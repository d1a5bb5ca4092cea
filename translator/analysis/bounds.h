/* Bounds on symbolic integers that the host can work out at the call.
 *
 * Atoms are eliminated from the innermost loop outwards, each by every limit that its definition or a guard gives it.
 * That keeps `i + j` exact in a triangle, and `i - 1` clear of -1 under `if (i > 0)`. */
#ifndef KILN_ANALYSIS_BOUNDS_H
#define KILN_ANALYSIS_BOUNDS_H

#include "analysis/access.h"

typedef struct {
    const Loop *sliced;   /* runs from ATOM_FIRST to ATOM_LAST only; may be null */
    AccessList scannable; /* reads whose values may be scanned at the call */
    int before;           /* only those before this position */
    bool splits_signs;    /* bounds both ways where only the call knows a factor's sign: tighter, and longer */
    bool is_rough;        /* counts both branches of a choice, whichever the slice takes */
    Table known;
    int steps;
} Bounder;

/* Invariant, or null if there is none. They mean nothing where the context cannot be reached. */
const Poly *upper_bound(Bounder *bounder, const Context *context, const Poly *p);
const Poly *lower_bound(Bounder *bounder, const Context *context, const Poly *p);

/* The better of two upper bounds, either of which may be null. */
const Poly *tighter_bound(const Poly *a, const Poly *b);

/* An upper bound from a guard on the whole of p, such as `y * width + x < n`; else null. */
const Poly *bound_by_whole_fact(const Context *context, const Poly *p);

/* An invariant condition that holds if the context can be reached. */
const Poly *reach_condition(Bounder *bounder, const Context *context);

/* The conditions that hold in a context, and some that follow from them. */
PolyList facts_in(const Context *context);

/* Of the reads that give `load`, the one that is sure to have run in a context; else null. */
const Access *dominating_read(AccessList accesses, const Atom *load, const Context *context, int before);

#endif
