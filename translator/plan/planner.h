/* What the parts of the planner share while they work on one compute function. */
#ifndef KILN_PLAN_PLANNER_H
#define KILN_PLAN_PLANNER_H

#include "analysis/algebra.h"
#include "analysis/analyse.h"
#include "analysis/axes.h"
#include "analysis/folds.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "plan/plan.h"

/* Why a loop keeps its order. */
typedef struct {
    Span span;
    const char *message;
    Span note_span;
    const char *note; /* may be null */
    bool is_error, is_uncounted;
    const Access *write, *other; /* where it is a dependence through memory */
    const Var *carried;          /* or through a variable */
} Obstacle;

typedef struct {
    Plan *plan;
    Diagnostics *diagnostics;
    FunctionPlan *function;
    VarList escaping;   /* variables whose address goes where it cannot be followed */
    VarList on_device;  /* local variables that kernels reach as memory */
    StringList extents; /* the pointers that have a declared extent */
    VarList ordered;    /* the counters of the host's loops around the code at hand */
    int host_loops;     /* and how many those are */
    Table addresses;    /* the Var that holds a variable's address */
    Table twins;        /* see in_host_memory */
    Table fills;        /* whether a loop fills a variable before it reads it */
} Planner;

/* The code around a loop, to tell which variables outlive it. */
typedef struct {
    Block body;
    const Stmt *stmt;
    bool is_whole_function;
    const Var *result; /* outlives it in any case */
} Surroundings;

typedef struct GridIds GridIds;

/* A loop or a grid kernel on its way to becoming a nest. */
typedef struct {
    Planner *planner;
    Subject subject; /* its code is the loop alone */
    const Stmt *loop;
    VarList live;        /* changed here, and read afterwards or stored by the epilogue */
    VarList cells;       /* stand for memory that the prologue reads ahead, and the epilogue may write */
    ExprList exclusive;  /* stores whose value is handed to the next iteration in a variable */
    VarList copied_back; /* scratch variables that the last iteration stores */
    bool has_gathered_updates;
    Run *run;
    LIST(Fold) folds;
    LoopList parallel;
    Footprint footprint;
    AccessList updates; /* one of each group that is made atomic; its `bins` is its position plus 1 */
    Obstacle obstacle;
    Grid *grid; /* these two are null for a loop */
    const GridIds *ids;
} Candidate;

PRINTF_LIKE(3) bool obstruct(Obstacle *obstacle, Span span, const char *pattern, ...); /* returns false */
void record_refusal(Planner *p, Span loop, Obstacle obstacle);

/* memory_variables.c */
Block without_compute_calls(Block block);
VarList escaping_variables(const Function *function);
bool is_in_memory(const Planner *p, const Var *var);
/* Replaces each variable that the code does not declare and that lives in memory by an access through its address. */
Block lift_variables(Planner *p, Block code);
const Var *address_variable(Planner *p, const Var *var);
/* For a constant whose value kernels hold themselves, the host's own object; else the same variable. */
const Var *in_host_memory(Planner *p, const Var *var);
/* A variable of the code that generated C cannot name, or null. */
const Var *find_unnameable(Block code);
void find_extents(Planner *p);
bool has_extent(const Planner *p, const Atom *base);

/* scratch.c: gives each iteration its own copy of the outer arrays and structs that only serve it as scratch space. */
Block privatise_scratch(Candidate *c, Block code, Surroundings around);
Surroundings surroundings_of(const Planner *p, const Outline *outline);
bool outlives(const Planner *p, Surroundings around, const Var *var);

/* cells.c: turns memory that the whole loop reaches at one address into variables. Sets the subject. */
void promote_cells(Candidate *c, Block prologue, const Stmt *loop);
/* The same for a grid kernel's body, but only with its parameters, which nothing can change. */
void promote_parameters(Candidate *c, Block body);

/* grid.c */
Nest *plan_grid(Planner *p); /* null after an error */
VarList id_variables(const GridIds *ids);

/* messages.c */
void report_obstacle(const Planner *p, Obstacle obstacle);
/* An error in a grid kernel. */
void report_in_kernel(const Planner *p, Span span, const char *reason);
void warn_of_emulation(const Planner *p, Block kernel_body);
/* If the box has no bounds, and its pointer is not among those `warned` of. */
void warn_of_unbounded(const Planner *p, const Nest *nest, const Box *box, Table *warned);
void warn_of_no_loop(const Function *function, Diagnostics *diagnostics);

/* logs.c */
bool prints(Block code);

/* candidate.c */
Nest *plan_nest(Planner *p, Block code, Surroundings around, Obstacle *obstacle);

/* carried.c */
bool classify_variables(Candidate *c);
const Fold *fold_of(const Candidate *c, const Var *var);
VarList scanned_variables(const Candidate *c);

/* recurrences.c: rewrites a loop whose obstacle is a fold in disguise. Returns false if it is none. */
bool rewrite_recurrence(Candidate *c);
/* Two of its rewrites, for stores that the data places. These need no obstacle. */
bool rewrite_spread_scatters(Candidate *c);
bool rewrite_extremes_of_bins(Candidate *c);

/* parallel.c */
bool choose_parallel_loops(Candidate *c);
bool is_tail_tested(const Stmt *loop);

/* pairs.c */
bool are_distinct_objects(const Access *a, const Access *b);
/* Finds the tests that make `c->parallel` independent. With `may_update`, conflicting updates become atomic. */
bool find_tests(Candidate *c, bool may_update);
TestList tests_of_reliance(const Footprint *footprint);

/* restricted.c: whether `restrict` keeps them apart. */
bool are_promised_apart(const Planner *p, const Access *a, const Access *b);

/* ragged.c: a condition under which the access reads all of its box; null if there is none. */
const Poly *rows_cover_box(const Box *box, const Loop *sliced);

/* footprint.c */
/* `sliced` may be null. Gives the boxes; bases and tests come later. */
Footprint find_boxes(const Run *run, const Loop *sliced);
int box_index(const Footprint *footprint, const Access *access);
/* Once the tests are known. */
void choose_extents(Planner *p, Footprint *footprint);
AtomList footprint_atoms(const Footprint *footprint);

/* nest.c */
/* Whether it has so few iterations that a launch within a host loop costs more than it could ever gain. */
bool is_narrow(const Nest *nest);
Nest *build_nest(Candidate *c);

/* fusion.c: once the nests have their names. */
void fuse_neighbours(Planner *p, Step *step);

/* host_code.c */
void plan_host_code(Planner *p);

/* sync.c */
/* With `can_follow`, text can be put after the code too, where its variables are still in scope. */
Sync plan_sync(Planner *p, Block code, bool can_follow);
/* Lists the variables that the footprint needs of those that `code` reads. */
void find_inputs(Footprint *footprint, Block code);
bool needs_finer_sync(Block code);

#endif
