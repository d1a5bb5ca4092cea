/* The plan: which loops become kernels, what they are handed and what memory they touch. It is decided once, and the
 * GLSL, CPU and host printers only write it out. */
#ifndef KILN_PLAN_PLAN_H
#define KILN_PLAN_PLAN_H

#include "analysis/access.h"
#include "analysis/folds.h"
#include "analysis/run.h"
#include "ir/program.h"
#include "kiln/abi.h"

typedef struct {
    bool fast_math, ordered_sums, check;
    bool signed_wraps; /* -fwrapv */
    bool marks_lines;  /* shaders say where each statement comes from */
} PlanOptions;

/* ---- Footprints, as kiln/abi.h describes them ---- */

typedef struct {
    const Poly *stride, *low, *high;
} Interval;

typedef struct {
    const Access *access;
    const char *name;
    int base, table;
    bool is_looked_up;
    const Poly *is_reached;
    LIST(Interval) axes;     /* none if no bounds are known */
    const Poly *begin, *end; /* further bounds on the offsets; either may be null */
    bool is_exact;
    const Poly *exact_if; /* null, or what that needs at the call */
    bool advances;        /* see KILN_RT_ADVANCES */
    bool needs_axes;      /* a proof rests on them */
    bool takes_extent;    /* a declared extent serves in place of the axes */
    bool follows_survey;  /* it is not known, or not needed, before */
    bool is_scanned;      /* its bounds come from the values in an array */
    bool must_be_readable;
    int align;         /* that the kernel takes the base to have */
    int watched_bytes; /* that one slot stands for, in the table that finds races */
} Box;
typedef LIST(Box *) BoxList;

static inline bool has_bounds(const Box *box) {
    return box->axes.count || (box->begin && box->end) || box->takes_extent;
}

typedef struct {
    int first, second;
    bool may_be_in_place;
} Test;
typedef LIST(Test) TestList;

typedef struct {
    BoxList boxes;
    Table box_of; /* by Access */
    AtomList bases;
    TestList tests;
    TestList promises;    /* those that `restrict` makes needless */
    PolyList assumptions; /* invariant conditions */
    const Poly *is_whole; /* of a grid: boxes are exact only where this holds of the slice */
    VarList inputs;       /* what the user's code hands over; an ATOM_INPUT of any other variable has no value */
    Table atom_values;    /* an Expr for each atom that is not simply its variable */
} Footprint;

/* ---- Nests ---- */

typedef struct {
    const Var *var;
    const Poly *value;
} Formula;

typedef struct {
    const Var *var; /* has STORAGE_ARGUMENT */
    int offset;
    int base; /* by whose shift the runtime changes it, or -1 */
    bool is_shift;
    int constant; /* its place among the shape's constants, counted from 1; or 0 */
} Argument;

/* Memory that many iterations update. A group of threads gathers its updates apart, if the range is small. */
typedef struct {
    const Type *type;
    Op op;
    const Expr *identity;
    const Var *begin, *bytes; /* arguments; null where the range is not one piece */
    const Var *shift;
    BoxList boxes;
} Bins;

typedef struct {
    /* Takes the state, if there is one, and a 64-bit counter for each dimension, and returns the state. */
    Function *iteration;
    /* The same for several passes of the innermost dimension, whose number is a last parameter. They keep their place
     * among the loops that stay in order, which suits a CPU's caches. */
    Function *stretch;
    Function *start;   /* a thread's first state: from the survey's, if the kernel follows one */
    Function *combine; /* of an earlier state and a later one; null if the kernel's states are not wanted */
    const Var *result; /* the host's variable that they are folded into */
} Kernel;

typedef struct {
    const Var *var;
    const Var *condition; /* null if it is always set */
} Output;

/* In a roomy nest, a variable of this size is in the frame. */
enum { LARGE_VARIABLE = 512 };

/* Set in a shader's pointer into the thread's frame, or the group's memory; no host address has them. */
#define FRAME_TAG ((int64_t)1 << 62)
#define SHARED_TAG ((int64_t)1 << 61)

typedef struct {
    const Var *var;
    const Expr *place;  /* in the group's memory */
    const Expr *length; /* of an array that the launch sizes; else null */
    bool is_in_words;   /* GLSL reaches it through one array of words */
} SharedVariable;

/* A grid kernel's iterations are its groups. `iteration` takes a group and a thread in it, and `stretch` a group and
 * how many to run from there. */
typedef struct {
    const Var *groups[3], *threads[3]; /* the launch's, on the host */
    LIST(SharedVariable) shared;
    const Var *shared_bytes; /* the host's */
    const Expr *words;       /* the length of that array, or null */
    int word_bytes;
} Grid;

/* Arguments that the host sets to the extent which was declared for a pointer. */
typedef struct {
    const Poly *pointer;
    const Var *begin, *bytes;
} CheckedExtent;

typedef struct Nest {
    const char *name;
    Span span;
    Footprint footprint;

    /* The host's part: prologue, formulas and handover before the kernels, and the epilogue after them. */
    Block prologue;
    LIST(Formula) formulas;
    Block handover, epilogue;
    LIST(Output) outputs;

    VarList counts;       /* of each dimension, outermost first; the host's */
    VarList inner_counts; /* the same as arguments, without the first */
    LIST(Argument) arguments;
    int arguments_size;
    LIST(Bins) bins;
    LIST(Fold) folds;
    const Type *state;       /* null if the iterations share nothing */
    bool keeps_order;        /* a thread must take neighbouring iterations */
    const Var *has_few_bins; /* the host's, if any bins are gathered in shared memory */
    bool is_straight;        /* an iteration has no loop of its own */
    Kernel *survey, kernel;
    Grid *grid;      /* null for loops */
    Block messages;  /* a DEVICE_MESSAGE for each number that is logged */
    int fused_loops; /* if not 0, it stands for so many neighbouring nests, and only on the CPU */
    bool has_stack;
    bool is_roomy; /* a shader keeps the thread's frame in device memory */
    bool has_long_moves;
    bool stores_pointers;
    LIST(Reachable) reachable; /* extents that the host declares for it */
    bool knows_targets;        /* among them, what the program's own pointers start with */
    LIST(CheckedExtent) checked_extents;
    const Var *watched_slots; /* an argument: the size of the table that finds races, if there is one */

    /* For estimates: all the loops, and those whose passes are the kernel's iterations. */
    const Loop *loops;
    LoopList parallel;
    Table most_passes; /* a Poly by Loop, where one is known without a scan */
} Nest;
typedef LIST(Nest *) NestList;

/* Whether it follows pointers that it finds in memory. */
bool has_lookups(const Nest *nest);
const SharedVariable *shared_variable(const Nest *nest, const Var *var);

/* A thread takes several iterations where it has a state to fold, and where one costs little beside a thread's start.
 */
static inline bool is_batched(const Nest *nest) { return nest->state || nest->bins.count || nest->is_straight; }

static inline int64_t shared_bytes_for_bins(const Nest *nest) { return KILN_RT_BIN_BYTES / nest->bins.count / 8 * 8; }

/* ---- Host code ---- */

typedef enum {
    SYNC_NONE,
    SYNC_FOOTPRINT,
    SYNC_FREES, /* `freed` */
    SYNC_ALL
} SyncKind;

/* What must be brought back from the device before a host statement runs. */
typedef struct {
    SyncKind kind;
    Footprint footprint;
    const Var *freed;
    VarList cleared;    /* get blocks from calloc: afterwards, whatever a device has at their addresses is stale */
    bool shares;        /* the compute functions that it calls may leave data on the device */
    bool repeats;       /* and it is needed again after each */
    const char *callee; /* that function, if it is another file's and so may not be translated */
} Sync;

/* A statement of a region: host code that is printed from the IR, since its text cannot be taken apart. */
typedef struct Piece Piece;
typedef LIST(Piece *) PieceList;
struct Piece {
    Block code;
    Block lifted;          /* the same, with the user's variables in memory reached through their addresses */
    Nest *nest;            /* runs in place of the code */
    Sync sync;             /* or this comes before it */
    PieceList body, other; /* or the code is an if or a loop, with these parts; then `sync` is its condition's */
    bool has_parts;
};

typedef struct {
    PieceList pieces;
    VarList inputs, outputs;
    const Outline *value; /* if not null, it stands for this part of the statement alone */
    bool needs_residents; /* the text, a memset or memcpy, is faster unless a device has data */
    Footprint *guard;     /* if not null, the text runs instead unless these tests hold */
} Region;

typedef struct Step {
    const Outline *outline;
    /* At most one of these four. */
    Nest *nest;
    Region *region;
    Sync sync;
    LIST(struct Step *) children;
    Nest *fused;     /* null, or tried first in place of this nest and the next ones */
    VarList guarded; /* variables that it declares, which kernels may reach */
} Step;

typedef struct {
    const ComputeFunction *source;
    Step *body;
    VarList guarded; /* parameters that kernels may reach */
    bool is_eager;   /* the host catches up on entry and after every nest, and at no other time */
    bool declares_extents, keeps_pragmas;
    struct { /* as kiln/turns.h describes them */
        bool is_one_nest, has_effects;
        const Footprint *footprint;
    } turn;
} FunctionPlan;

/* Why a loop is not parallel. */
typedef struct {
    Span loop, span;
    const char *message;
    Span note_span;
    const char *note; /* may be null */
} Refusal;

typedef struct {
    const Program *program;
    PlanOptions options;
    LIST(FunctionPlan *) functions;
    NestList nests;
    LIST(Refusal) refusals;
} Plan;

Plan *make_plan(const Program *program, PlanOptions options, Diagnostics *diagnostics);
/* Those of the step and of all that lies within it, in the order of the source. */
void add_nests(const Step *step, NestList *nests);

#endif
