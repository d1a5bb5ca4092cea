/* Where in the analysed code something happens: in which loops, and under which conditions. */
#ifndef KILN_ANALYSIS_LOOP_H
#define KILN_ANALYSIS_LOOP_H

#include "analysis/poly.h"

/* A variable that changes by the same amount in every pass. */
typedef struct {
    const Var *var;
    const Poly *step;
} Induction;

/* A variable that never shrinks, such as the length of a filter's output. A pass finds it `sofar` above its first
 * value and adds `growth`; all passes together add `total`. */
typedef struct {
    const Var *var;
    const Poly *sofar, *growth, *total;
    int64_t unit;  /* of all three; negative for one that never grows instead */
    bool may_wrap; /* the variable itself, which these do not */
} Growth;

typedef LIST(Loop *) LoopList;

/* The outermost one stands for the analysed code itself, which runs once. */
struct Loop {
    const Loop *parent;
    int depth;
    const Stmt *stmt;
    const Context *outside;
    const Poly *counter;
    const Poly *count; /* the test holds at most this often, or never if this is negative; null if there is no bound */
    const Poly *slice_low, *slice_high; /* the passes that a slice of a grid holds; may be null */
    bool is_counted;                    /* the test holds exactly `count` times, unless the loop breaks */
    bool breaks;
    LIST(Induction) inductions;
    LIST(Growth) growths;
    LoopList children;
    int operations;        /* in one pass, without the children's */
    bool has_hidden_loops; /* in library functions */
};

struct Context {
    const Context *parent;
    const Loop *loop;
    const Poly *guard; /* holds here; may be null */
    bool is_implied;   /* the guard follows from the others */
    bool is_loop_test;
    PolyList *facts; /* see facts_in */
};

Context *guarded(const Context *context, const Poly *guard);
bool encloses(const Context *outer, const Context *inner);
bool is_within(const Loop *inner, const Loop *outer);
const Induction *induction_of(const Loop *loop, const Var *var);

#endif
