#include "analysis/algebra.h"

#include <stdlib.h>

enum { LARGEST_INDEX_FACTOR = 1 << 24, LARGEST_SMALL_CHOICE = 4 };

static const Poly *operation(AtomKind kind, const Poly *a, const Poly *b, bool nonnegative) {
    return a && b ? atom_poly(intern_atom((Atom){.kind = kind, .a = a, .b = b, .is_nonnegative = nonnegative})) : NULL;
}

bool has_atom(const Poly *p, AtomKind kind) {
    AtomList atoms = atoms_of(p, true);
    FOR_EACH (atom, atoms)
        if (atom->kind == kind)
            return true;
    return false;
}

bool varies_with_data(const Poly *p) {
    AtomList atoms = atoms_of(p, true);
    FOR_EACH (atom, atoms)
        if (atom->loop && (atom->kind == ATOM_LOAD || atom->kind == ATOM_UNKNOWN))
            return true;
    return false;
}

Atom *atom_of_kind(const Poly *p, AtomKind kind) {
    Atom *atom = sole_atom(p);
    return atom && atom->kind == kind ? atom : NULL;
}

const Poly *quotient(const Poly *a, const Poly *b) {
    int64_t x = 0, y = 0;
    if (is_number(a, &x) && is_number(b, &y) && y != 0)
        return constant(x / y);
    const Poly *exact = divided_exactly(a, b);
    return exact ? exact : operation(ATOM_DIVIDE, a, b, is_nonnegative(a) && is_nonnegative(b));
}

const Poly *modulo(const Poly *a, const Poly *b) {
    int64_t x = 0, y = 0;
    if (is_number(a, &x) && is_number(b, &y) && y != 0)
        return constant(x % y);
    return divided_exactly(a, b) ? constant(0) : operation(ATOM_REMAINDER, a, b, is_nonnegative(a));
}

const Poly *floor_quotient(const Poly *a, const Poly *b, const Type *type) {
    int64_t x = 0, y = 0;
    if (!a || !b)
        return NULL;
    if (is_number(b, &y) && y > 0) {
        x = constant_term(a);
        const Poly *exact = divided_exactly(shifted(a, -x), b);
        if (exact)
            return shifted(exact, x / y - (x % y < 0));
    }
    return atom_poly(
        intern_atom((Atom){.kind = ATOM_FLOOR, .a = a, .b = b, .type = type, .is_nonnegative = is_nonnegative(a)}));
}

const Poly *power_of_two(const Poly *exponent) {
    int64_t value = 0;
    if (is_number(exponent, &value))
        return value >= 0 && value < 63 ? constant((int64_t)1 << value) : NULL;
    return operation(ATOM_POWER, exponent, constant(0), true);
}

const Poly *bitwise(AtomKind kind, const Poly *a, const Poly *b) {
    int64_t x = 0, y = 0;
    if (is_number(a, &x) && is_number(b, &y))
        return constant(kind == ATOM_BIT_AND ? x & y : kind == ATOM_BIT_OR ? x | y : x ^ y);
    if (is_number(a, NULL))
        return bitwise(kind, b, a);
    if (a && is_number(b, &y) && y >= 0 && y < INT64_MAX) {
        if (kind == ATOM_BIT_AND && (y & (y + 1)) == 0)
            return is_nonnegative(a) ? modulo(a, constant(y + 1)) : operation(kind, a, b, true);
        int64_t content = content_of(a);
        if (kind != ATOM_BIT_AND && y < (content & -content)) /* as in 2 * i | 1 */
            return plus(a, b);
    }
    bool nonnegative =
        kind == ATOM_BIT_AND ? is_nonnegative(a) || is_nonnegative(b) : is_nonnegative(a) && is_nonnegative(b);
    return operation(kind, a, b, nonnegative);
}

const Poly *least(const Poly *a, const Poly *b) {
    if (is_nonnegative(minus(a, b)))
        return b;
    return is_nonnegative(minus(b, a)) ? a : operation(ATOM_MIN, a, b, is_nonnegative(a) && is_nonnegative(b));
}

const Poly *greatest(const Poly *a, const Poly *b) {
    if (is_nonnegative(minus(a, b)))
        return a;
    return is_nonnegative(minus(b, a)) ? b : operation(ATOM_MAX, a, b, is_nonnegative(a) || is_nonnegative(b));
}

const Poly *missing(void) { return operation(ATOM_MISSING, constant(0), constant(0), false); }

static bool has_pointer(const Poly *p) {
    AtomList atoms = atoms_of(p, false);
    FOR_EACH (atom, atoms)
        if (atom->is_pointer)
            return true;
    return false;
}

/* The terms that both have, and the lesser constant. */
static const Poly *common_part(const Poly *a, const Poly *b) {
    const Poly *common = constant(0);
    FOR_EACH (left, a->terms)
        FOR_EACH (right, b->terms)
            if (left.degree > 0 && term_poly(left) == term_poly(right))
                common = plus(common, term_poly(left));
    return shifted(common, constant_term(a) < constant_term(b) ? constant_term(a) : constant_term(b));
}

static int64_t small_ceiling(const Poly *a, const Poly *b) {
    for (int64_t most = 1; most <= LARGEST_SMALL_CHOICE; most++)
        if (is_nonnegative(minus(constant(most), a)) && is_nonnegative(minus(constant(most), b)))
            return most;
    return 0;
}

/* As in `x < 0 ? x + width : x`, which stays within its row. */
static bool wraps_around(const Poly *condition, const Poly *index) {
    AtomList tested = atoms_of(condition, true);
    FOR_EACH (term, index->terms)
        if (term.degree == 1 && term.atoms[0]->loop && llabs(term.coefficient) == 1 && CONTAINS(tested, term.atoms[0]))
            return true;
    return false;
}

const Poly *choice(const Poly *condition, const Poly *then, const Poly *otherwise) {
    int64_t value = 0;
    if (is_number(condition, &value))
        return value >= 0 ? then : otherwise;
    if (!condition || !then || !otherwise || then == otherwise)
        return then == otherwise ? then : NULL;
    /* What both share stays outside, where a base pointer or a growing count can be seen. */
    const Poly *common = common_part(then, otherwise), *a = minus(then, common), *b = minus(otherwise, common);
    if (!a || !b)
        return NULL;
    int64_t factor = common_divisor(content_of(a), content_of(b));
    const Poly *only = a == constant(0) ? b : b == constant(0) ? a : NULL;
    /* As in `y == 0 ? here : here - width`, a step of one row or none. */
    if (only && condition->loop && !only->loop && only->terms.count == 1 && !is_number(only, NULL) &&
        !has_pointer(only) && !wraps_around(condition, common))
        return plus(common, times(only, choice(condition, constant(only == a), constant(only == b))));
    if (factor > 1)
        return plus(common, scaled(choice(condition, divided_exactly(a, constant(factor)),
                                          divided_exactly(b, constant(factor))),
                                   factor));
    return plus(common, atom_poly(intern_atom((Atom){.kind = ATOM_SELECT,
                                                     .a = a,
                                                     .b = b,
                                                     .c = condition,
                                                     .most = small_ceiling(a, b),
                                                     .is_pointer = has_pointer(a) || has_pointer(b),
                                                     .is_nonnegative = is_nonnegative(a) && is_nonnegative(b)})));
}

static bool is_index_atom(const Atom *atom) {
    if (!atom->loop || atom->kind == ATOM_COUNTER)
        return true;
    if (atom->kind == ATOM_UNKNOWN) /* only a growing count has no type */
        return !atom->type;
    if (atom->kind == ATOM_SELECT || atom->kind == ATOM_MIN || atom->kind == ATOM_MAX)
        return is_index_like(atom->a) && is_index_like(atom->b);
    return atom->kind == ATOM_REMAINDER ||
           ((atom->kind == ATOM_DIVIDE || atom->kind == ATOM_FLOOR) && is_index_like(atom->a));
}

bool is_index_like(const Poly *p) {
    if (!p)
        return false;
    FOR_EACH (term, p->terms) {
        if (llabs(term.coefficient) > LARGEST_INDEX_FACTOR)
            return false;
        for (int i = 0; i < term.degree; i++)
            if (!is_index_atom(term.atoms[i]))
                return false;
    }
    return true;
}

const Poly *unwrapped(const Poly *p, int64_t size) {
    if (!p)
        return NULL;
    const Poly *sum = constant(0);
    FOR_EACH (term, p->terms) {
        const Poly *product = constant(term.coefficient);
        for (int i = 0; i < term.degree; i++) {
            Atom *atom = term.atoms[i];
            product = times(product, atom->kind == ATOM_WRAP && atom->type->size >= size ? unwrapped(atom->a, size)
                                                                                         : atom_poly(atom));
        }
        sum = plus(sum, product);
    }
    return sum;
}

static bool fits(const Poly *p, const Type *type) {
    const Atom *atom = sole_atom(p);
    if (atom && atom->type && atom->type != pointer_type() && holds_all_of(type, atom->type))
        return true;
    if (atom && (atom->kind == ATOM_SELECT || atom->kind == ATOM_MIN || atom->kind == ATOM_MAX))
        return fits(atom->a, type) && fits(atom->b, type);
    if (atom && (atom->kind == ATOM_REMAINDER || atom->kind == ATOM_BIT_AND) && atom->is_nonnegative &&
        is_nonnegative(atom->b))
        return fits(atom->b, type);
    int64_t value = 0;
    if (is_number(p, &value))
        return value >= integer_min(type) && value <= integer_max(type);
    /* Bounds are worked out in checked 64 bits, so they would show it if this one overflowed. */
    return type->size == 8 && (type->is_signed || is_nonnegative(p)) && is_index_like(p);
}

const Poly *wrapped(const Poly *p, const Type *type) {
    if (!p || fits(p, type))
        return p;
    p = unwrapped(p, type->size);
    if (!p || fits(p, type))
        return p;
    const Poly *reduced = constant(0);
    FOR_EACH (term, p->terms) { /* so that adding 0xffffffff is subtracting 1 */
        term.coefficient = wrap_integer(integer_type(type->size, true), (uint64_t)term.coefficient);
        reduced = plus(reduced, term_poly(term));
    }
    int64_t value = 0;
    if (is_number(reduced, &value) && (type->size < 8 || type->is_signed || value >= 0))
        return constant(wrap_integer(type, (uint64_t)value));
    return reduced ? atom_poly(intern_atom((Atom){.kind = ATOM_WRAP, .a = reduced, .type = type})) : NULL;
}

const Poly *truth(bool holds) { return constant(holds ? 0 : -1); }

const Poly *at_least(const Poly *a, const Poly *b) {
    const Poly *difference = minus(a, b);
    return is_number(difference, NULL) ? truth(constant_term(difference) >= 0) : difference;
}

const Poly *equal_to(const Poly *a, const Poly *b) { return all_of(at_least(a, b), at_least(b, a)); }

static const Poly *connective(AtomKind kind, const Poly *a, const Poly *b) {
    int64_t value = 0;
    if (is_number(a, &value))
        return (value >= 0) == (kind == ATOM_ALL) ? b : a;
    if (is_number(b, NULL))
        return connective(kind, b, a);
    return a == b ? a : operation(kind, a, b, false);
}

const Poly *all_of(const Poly *a, const Poly *b) { return connective(ATOM_ALL, a, b); }

const Poly *any_of(const Poly *a, const Poly *b) { return connective(ATOM_ANY, a, b); }

const Poly *negation(const Poly *condition) {
    const Atom *atom = sole_atom(condition);
    if (atom && (atom->kind == ATOM_ALL || atom->kind == ATOM_ANY))
        return connective(atom->kind == ATOM_ALL ? ATOM_ANY : ATOM_ALL, negation(atom->a), negation(atom->b));
    return at_least(constant(-1), condition);
}

const Poly *is_nonzero(const Poly *p) {
    const Atom *select = atom_of_kind(p, ATOM_SELECT);
    if (select && (is_number(select->a, NULL) || is_number(select->b, NULL))) {
        const Poly *then = is_nonzero(select->a), *otherwise = is_nonzero(select->b), *c = select->c;
        if (then == truth(true) || otherwise == truth(true))
            return then == truth(true) ? any_of(c, otherwise) : any_of(negation(c), then);
        return any_of(all_of(c, then), all_of(negation(c), otherwise));
    }
    return is_nonnegative(p) ? at_least(p, constant(1)) : negation(equal_to(p, constant(0)));
}

void add_conjuncts(PolyList *conjuncts, const Poly *condition) {
    const Atom *both = atom_of_kind(condition, ATOM_ALL);
    if (both) {
        add_conjuncts(conjuncts, both->a);
        add_conjuncts(conjuncts, both->b);
    } else if (condition && condition != truth(true)) {
        ADD_ONCE(*conjuncts, condition);
    }
}

Atom *base_of(const Poly *address) {
    Atom *base = NULL;
    for (int i = 0; address && i < address->terms.count; i++) {
        const Poly *term = term_poly(address->terms.items[i]);
        if (!has_pointer(term))
            continue;
        if (base || !sole_atom(term))
            return NULL;
        base = sole_atom(term);
    }
    return base;
}
