/* Questions about symbolic integers, put to isl.
 *
 * A product of atoms is a variable of its own to it, and what is too much is left out. So "no" is a proof, and "yes"
 * only means that none was found. */
#ifndef KILN_ANALYSIS_SOLVER_H
#define KILN_ANALYSIS_SOLVER_H

#include "analysis/loop.h"

enum { MOST_DISJUNCTIONS = 6 }; /* on each side, since each may double the work */

/* A question is about two runs through the code, side 0 and side 1. They share the atoms that vary in no loop deeper
 * than `shared_depth`. */
typedef struct {
    int shared_depth;
    StringList constraints;
    StringList variables[2]; /* the shared ones are side 0's */
    Table names, defined;
    PolyList products; /* of an invariant and one varying atom */
    int disjunctions[2];
    bool is_about_cover; /* a condition and its negation must leave no case between them */
    bool is_inexact[2];  /* something was left out on this side */
} Question;

const char *poly_text(Question *q, int side, const Poly *p);
PRINTF_LIKE(2) void require(Question *q, const char *pattern, ...);
/* Adds what the definitions of p's atoms say. */
void define_atoms(Question *q, int side, const Poly *p);
/* Adds the guards of `context`, short of those that `known` has too. `known` may be null. */
void require_context(Question *q, int side, const Context *context, const Context *known);

bool is_satisfiable(Question *q);
/* Whether every solution of `q` is one of an alternative's, for some value of that one's side 1. The alternatives are
 * texts from `take_alternative`. */
bool is_covered(Question *q, StringList alternatives);
/* Removes what was required since there were `mark` constraints, and returns it; null if it was inexact. */
const char *take_alternative(Question *q, int mark);

bool may_hold(const Context *context, const Poly *condition);
void close_solver(void);

#endif
