/* Plans a CPU kernel for vector lanes: neighbouring passes of some of its loops run side by side, as a gang. */
#ifndef KILN_LANES_LANES_H
#define KILN_LANES_LANES_H

#include "lanes/shapes.h"
#include "plan/plan.h"

/* What each lane gathers over all its passes. Every gang in flight has a copy. */
typedef struct {
    const Var *own;
    const Var *other;  /* in a merge: the same of other lanes */
    const Var *merged; /* a scalar: what is left after all merges */
} Accumulator;

/* Code that gangs run in step. The variables that it sets are its own, but for the accumulators. */
typedef struct {
    Block body;
    int count;
    const Expr *active; /* null, or only so many lanes are on */
    Shapes *shapes;
    LIST(Accumulator) accumulators;
    const Function *function; /* whose body this is, if any */
    const Stmt *plain;        /* null, or the same as a scalar loop from 0, which gcc vectorises better */
    bool is_merge;            /* the body folds `other` into `own`, and is repeated until one lane has it all */
} Gangs;

/* What became of a loop. */
typedef struct {
    Span span;
    bool is_independent;
    const char *refusal; /* null if it runs in lanes */
    int gangs;
    VarList ones; /* but only where these are 1 */
} LaneVerdict;

/* A tile is whole rows, which are passes of the last parallel loop but one. */
enum { TILE_ROWS = 4 };

/* A STMT_BLOCK in these functions stands for the gangs that `gangs_of` gives. */
typedef struct {
    Function *stretch; /* as the kernel's own; null if nothing runs in lanes */
    /* Null, or takes the counters but the last, a multiple of TILE_ROWS and the length of a row. It runs those rows
     * from their start, and returns how far it came. */
    Function *tile;
    /* 0 unless the parallel loop itself runs in lanes. Scalar code is quicker for rows that are shorter than this,
     * unless they are whole gangs. */
    int least_row;
    /* If not 0, all rows are this long, and the stretch runs whole ones from its row counter on. */
    int whole_row;
    bool may_bypass_cache; /* the stretch only fills a few arrays, so their old contents need not be fetched */
    LIST(LaneVerdict) verdicts;
} LaneKernel;

/* It starts as zeros but for the plan, and serves a whole file. */
typedef struct {
    const Plan *plan;
    Table prepared, library; /* by Kernel, and by Function */
    Table gangs;             /* by Label */
} LanePlanner;

LaneKernel plan_lanes(LanePlanner *planner, const Nest *nest, const Kernel *kernel, int width);
const Gangs *gangs_of(const LanePlanner *planner, const Stmt *stmt);
/* The body of a function of devlib, for one gang; null if it cannot run in lanes. */
const Gangs *library_in_lanes(LanePlanner *planner, Function *function);

#endif
