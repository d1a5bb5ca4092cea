/* What the files that put one loop into lanes share. */
#ifndef KILN_LANES_CANDIDATE_H
#define KILN_LANES_CANDIDATE_H

#include "ir/live_sets.h"
#include "lanes/counting.h"
#include "lanes/lanes.h"
#include "lanes/places.h"

/* One function, for one width. */
typedef struct {
    LanePlanner *planner;
    const Nest *nest;
    int width;
    const LiveSets *live;
    bool has_frame; /* the address of some local variable is taken */
    LaneKernel result;
} Vectoriser;

/* The variables that a loop's passes hand on. */
typedef struct {
    Gangs start, merge;
    Block finish;         /* sets the variables, after the merge */
    const Expr *is_right; /* if not, after the merge, the loop must run again in order */
    int registers;        /* that one gang needs for sums that wait for each other */
} Folding;

typedef struct {
    Vectoriser *v;
    const Stmt *loop;
    VarList ones; /* it runs in lanes only where these are 1 */
    Counting counting;
    const Expr *count, *done; /* variables: the loop's passes, and those before the gangs at hand */
    const Var *lane;          /* a lane's pass */
    Block pass;
    Folding folding;
    const Expr *is_safe; /* what must hold when the loop starts */
    int gangs;
    double cost, masked_cost; /* of one gang's pass */
} LaneLoop;

/* lane_loop.c: returns why the loop cannot run in lanes, or null. */
const char *examine_loop(LaneLoop *l);
/* `first` is the pass that the first lane runs. */
Shapes *shapes_of_pass(const LaneLoop *l, Block pass, const Expr *first, bool is_partial);
/* With fewer, an inner loop runs as scalar code. */
int64_t least_passes(const LaneLoop *l);
void add_lane_loop(const LaneLoop *l, Block *out);
/* Finds the shapes, and gives the statement that stands for the gangs. `lane` may be null. */
const Stmt *in_gangs(LanePlanner *planner, Gangs gangs, const Var *lane, const Expr *first);

/* support.c: what lanes cannot do in this code, or null. */
const char *find_unsupported(LanePlanner *planner, Block block, int width);

/* folding.c: gives each lane its own copy of the variables. Returns why it cannot, or null. */
const char *fold_in_lanes(LaneLoop *l, VarList carried);
VarList accumulated_variables(const Gangs *gangs);

/* overlap.c: a test that no pass touches what a nearby one stores; null if there can be none. */
const Expr *overlap_test(const LaneLoop *l);

/* interior.c: the pass for gangs that are clear of the edges at which it tests its indexes. `is_clear` follows `guard`.
 */
typedef struct {
    Block pass, guard;
    const Expr *is_clear;
} Interior;
Interior find_interior(const LaneLoop *l);

/* costs.c: in simple instructions. With null shapes, for scalar code. */
enum { USUAL_PASSES = 64 };
double cost_of(const Vectoriser *v, Block block, const Shapes *shapes);
double passes_of(Block block, int position);
int choose_gangs(const LaneLoop *l, Block pass);

/* narrow.c: whether the pass only stores narrow integers, and simply; and if so, all its gangs as a scalar loop. */
bool is_narrow_pass(const LaneLoop *l, Block pass);
const Stmt *as_plain_loop(const LaneLoop *l, Block pass);

/* alignment.c: how many passes come before the stores reach a cache line; null where that does not matter. */
const Expr *passes_before_line(const LaneLoop *l);

/* unit_strides.c: the variables that a loop multiplies its indexes by. */
VarList likely_unit_strides(const Stmt *loop);

/* rows.c */
/* Whether it has several dimensions, and its iterations share nothing. */
bool has_plain_rows(const Nest *nest);
/* Its iteration, in which the signed variables that follow the counters are known not to wrap around. */
Function *exact_iteration(const Nest *nest);
/* The length of its rows, if that is too short for a gang and known; else 0. */
int short_row(const Nest *nest);
/* A stretch whose length counts such rows. */
Function *over_whole_rows(const Nest *nest);

/* tiles.c: null unless neighbouring rows reuse each other's data. */
Function *plan_tile(Vectoriser *v, const Function *iteration);

#endif
