/* Symbolic integers: polynomials over atoms, with true integer arithmetic.
 *
 * Atoms and polynomials are interned, so equal ones are the same pointer. A null polynomial means "too complex to
 * say", and every operation passes it on. A polynomial also serves as a condition, which holds where it is >= 0. */
#ifndef KILN_ANALYSIS_POLY_H
#define KILN_ANALYSIS_POLY_H

#include "ir/ir.h"

typedef struct Poly Poly;
typedef struct Loop Loop;
typedef struct Context Context;
typedef LIST(const Poly *) PolyList;

typedef enum {
    ATOM_INPUT,   /* `var`, as the host has it before the code that is analysed */
    ATOM_SETTLED, /* `var`, once the host has run a nest's prologue */
    ATOM_TOTAL,   /* how much a scan adds to `var` in all */
    ATOM_FIRST,   /* of the iterations in the slice */
    ATOM_LAST,
    ATOM_FRAME,   /* the address of a variable that is the thread's own */
    ATOM_COUNTER, /* of `loop`: 0, 1, 2, ... */
    ATOM_LOAD,    /* the `type` at address a */
    ATOM_UNKNOWN, /* of `type`; within [a, b] where these are given, and one of `sources` if there are any */
    ATOM_NUMBER,  /* the pointer a, as an integer */
    ATOM_DIVIDE,  /* a / b, as C rounds it */
    ATOM_REMAINDER,
    ATOM_FLOOR,  /* a / b, rounded down; b is positive */
    ATOM_WRAP,   /* the value of `type` that has a's low bits */
    ATOM_SELECT, /* c ? a : b */
    ATOM_MIN,
    ATOM_MAX,
    ATOM_ALL, /* the conditions a and b */
    ATOM_ANY,
    ATOM_BIT_AND,
    ATOM_BIT_OR,
    ATOM_BIT_XOR,
    ATOM_POWER, /* 2 to the a */
    /* These occur only in bounds. */
    ATOM_FILL,     /* a with every bit below its highest set */
    ATOM_TIGHTER,  /* the lesser of two upper bounds, either of which may be missing */
    ATOM_MISSING,  /* no bound, as it turns out at the call */
    ATOM_SCAN_LOW, /* the least value that `access` reads */
    ATOM_SCAN_HIGH
} AtomKind;

typedef struct {
    const Poly *value;
    const Context *context;
} Source;

typedef struct Atom {
    AtomKind kind;
    const Type *type;
    const Poly *a, *b, *c;
    const Var *var;
    const struct Access *access;
    /* The innermost loop in whose passes it varies. Null if the host can work it out before the code runs. */
    const Loop *loop;

    int id;    /* later than those of its operands */
    int depth; /* the greatest of its operands' */
    bool is_pointer, is_nonnegative;
    int64_t most; /* of a choice between small numbers that are not negative; else 0 */
    const char *name;
    LIST(Source) sources;
} Atom;
typedef LIST(Atom *) AtomList;

enum { HIGHEST_DEGREE = 6 };

typedef struct {
    int degree;
    Atom *atoms[HIGHEST_DEGREE]; /* by id */
    int64_t coefficient;
} Term;

struct Poly {
    LIST(Term) terms; /* the constant, if any, comes first */
    const Loop *loop; /* the innermost of its atoms' */
};

const Poly *constant(int64_t value);
const Poly *atom_poly(Atom *atom);
const Poly *term_poly(Term term);
/* Interns an atom that is a function of its operands, variable or access. */
Atom *intern_atom(Atom atom);
/* Makes one that equals no other. */
Atom *fresh_atom(Atom atom);

const Poly *plus(const Poly *a, const Poly *b);
const Poly *minus(const Poly *a, const Poly *b);
const Poly *times(const Poly *a, const Poly *b);
const Poly *scaled(const Poly *a, int64_t factor);
const Poly *shifted(const Poly *a, int64_t amount);

bool is_number(const Poly *p, int64_t *value); /* `value` may be null */
int depth_of(const Poly *p);                   /* to which its atoms nest */
int64_t constant_term(const Poly *p);
Atom *sole_atom(const Poly *p); /* if the polynomial is nothing else */
bool is_nonnegative(const Poly *p);
bool varies_in(const Poly *p, const Loop *loop); /* with its passes, or those of a loop inside it */

/* p = coefficient * atom + rest, where `rest` has no term with the atom. */
void split_by_atom(const Poly *p, const Atom *atom, const Poly **coefficient, const Poly **rest);
/* The terms that the host can work out, or the others. */
const Poly *invariant_part(const Poly *p);
const Poly *varying_part(const Poly *p);
/* The atom that may depend on all the others; null if nothing varies. */
Atom *latest_atom(const Poly *p);
/* Divides one term by another, if that is exact. */
bool divide_term(const Term *dividend, const Term *divisor, Term *quotient);
/* The greatest common divisor of the coefficients. */
int64_t content_of(const Poly *p);
int64_t common_divisor(int64_t a, int64_t b);
const Poly *divided_exactly(const Poly *p, const Poly *divisor); /* null unless it is exact */

/* Adds the atoms of a polynomial, and with `deeply`, of their operands too. */
void add_atoms(AtomList *atoms, const Poly *p, bool deeply);
AtomList atoms_of(const Poly *p, bool deeply);

#endif
