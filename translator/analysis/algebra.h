/* The operations on symbolic integers that are no polynomials. Each simplifies what it can, and else makes an atom. */
#ifndef KILN_ANALYSIS_ALGEBRA_H
#define KILN_ANALYSIS_ALGEBRA_H

#include "analysis/poly.h"

const Poly *quotient(const Poly *a, const Poly *b);
const Poly *modulo(const Poly *a, const Poly *b);
/* `type`, if not null, is a's, and bounds the result where nothing else does. */
const Poly *floor_quotient(const Poly *a, const Poly *b, const Type *type);
const Poly *power_of_two(const Poly *exponent);
const Poly *bitwise(AtomKind kind, const Poly *a, const Poly *b);
const Poly *least(const Poly *a, const Poly *b);
const Poly *greatest(const Poly *a, const Poly *b);
const Poly *choice(const Poly *condition, const Poly *then, const Poly *otherwise);
const Poly *missing(void);

/* The value of an integer type that has p's low bits. */
const Poly *wrapped(const Poly *p, const Type *type);
/* Equal to p in the low `size` bytes, without the wrapping that those do not feel. */
const Poly *unwrapped(const Poly *p, int64_t size);
/* Made of counters and of values from the host, with small factors: most likely an index, which does not wrap. */
bool is_index_like(const Poly *p);

const Poly *truth(bool holds);
const Poly *at_least(const Poly *a, const Poly *b);
const Poly *equal_to(const Poly *a, const Poly *b);
const Poly *all_of(const Poly *a, const Poly *b);
const Poly *any_of(const Poly *a, const Poly *b);
const Poly *negation(const Poly *condition);
const Poly *is_nonzero(const Poly *p);
Atom *atom_of_kind(const Poly *p, AtomKind kind);
/* These two look at any depth. */
bool has_atom(const Poly *p, AtomKind kind);
bool varies_with_data(const Poly *p);
/* Splits a condition at its ATOM_ALLs. */
void add_conjuncts(PolyList *conjuncts, const Poly *condition);

/* The one pointer that an address is an offset from; null if there is none, or several. */
Atom *base_of(const Poly *address);

#endif
