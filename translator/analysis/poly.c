#include "analysis/loop.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TERMS = 40 };

static Table polys, atoms_by_key;
static int atom_count;

static const Loop *inner_of(const Loop *a, const Loop *b) { return !a || (b && b->depth > a->depth) ? b : a; }

static int compare_monomials(const Term *a, const Term *b) {
    if (a->degree != b->degree)
        return a->degree - b->degree;
    for (int i = 0; i < a->degree; i++)
        if (a->atoms[i] != b->atoms[i])
            return a->atoms[i]->id - b->atoms[i]->id;
    return 0;
}

static int compare_terms(const void *a, const void *b) { return compare_monomials(a, b); }

static const Poly *intern_terms(const Term *terms, int count) {
    int64_t key[MOST_TERMS * (HIGHEST_DEGREE + 2) + 1] = {0};
    size_t size = 1;
    for (int i = 0; i < count; i++) {
        key[size++] = terms[i].coefficient;
        key[size++] = terms[i].degree;
        for (int k = 0; k < terms[i].degree; k++)
            key[size++] = terms[i].atoms[k]->id;
    }
    Poly **slot = (Poly **)table_slot(&polys, key, size * sizeof *key);
    if (!*slot) {
        *slot = NEW(Poly, .terms = {duplicate(terms, (size_t)count * sizeof *terms), count, count});
        for (int i = 0; i < count; i++)
            for (int k = 0; k < terms[i].degree; k++)
                (*slot)->loop = inner_of((*slot)->loop, terms[i].atoms[k]->loop);
    }
    return *slot;
}

static const Poly *sum_of_terms(Term *terms, int count) {
    qsort(terms, (size_t)count, sizeof *terms, compare_terms);
    int kept = 0;
    for (int i = 0; i < count;) {
        Term sum = terms[i++];
        for (; i < count && compare_monomials(&sum, &terms[i]) == 0; i++)
            if (__builtin_add_overflow(sum.coefficient, terms[i].coefficient, &sum.coefficient))
                return NULL;
        if (sum.coefficient == INT64_MIN) /* so that every polynomial can be negated */
            return NULL;
        if (sum.coefficient)
            terms[kept++] = sum;
    }
    return kept <= MOST_TERMS ? intern_terms(terms, kept) : NULL;
}

const Poly *term_poly(Term term) { return sum_of_terms(&term, 1); }

const Poly *constant(int64_t value) { return term_poly((Term){.coefficient = value}); }

const Poly *atom_poly(Atom *atom) { return term_poly((Term){.degree = 1, .atoms = {atom}, .coefficient = 1}); }

int depth_of(const Poly *p) {
    int depth = 0;
    for (int t = 0; p && t < p->terms.count; t++)
        for (int i = 0; i < p->terms.items[t].degree; i++)
            depth = p->terms.items[t].atoms[i]->depth < depth ? depth : p->terms.items[t].atoms[i]->depth + 1;
    return depth;
}

Atom *fresh_atom(Atom atom) {
    atom.id = ++atom_count;
    const Poly *operands[] = {atom.a, atom.b, atom.c};
    atom.depth = 0;
    for (int i = 0; i < COUNT_OF(operands); i++) {
        atom.loop = inner_of(atom.loop, operands[i] ? operands[i]->loop : NULL);
        atom.depth = depth_of(operands[i]) > atom.depth ? depth_of(operands[i]) : atom.depth;
    }
    atom.is_pointer |= atom.type == pointer_type();
    atom.is_nonnegative |= atom.type && !atom.type->is_signed;
    return duplicate(&atom, sizeof atom);
}

Atom *intern_atom(Atom atom) {
    const void *parts[] = {atom.type, atom.a, atom.b, atom.c, atom.var, atom.access, atom.loop};
    uintptr_t key[COUNT_OF(parts) + 1] = {atom.kind};
    for (int i = 0; i < COUNT_OF(parts); i++)
        key[i + 1] = (uintptr_t)parts[i];
    Atom **slot = (Atom **)table_slot(&atoms_by_key, key, sizeof key);
    if (!*slot)
        *slot = fresh_atom(atom);
    return *slot;
}

const Poly *plus(const Poly *a, const Poly *b) {
    if (!a || !b)
        return NULL;
    Term terms[2 * MOST_TERMS];
    int count = 0;
    FOR_EACH (term, a->terms)
        terms[count++] = term;
    FOR_EACH (term, b->terms)
        terms[count++] = term;
    return sum_of_terms(terms, count);
}

static bool multiply_terms(const Term *a, const Term *b, Term *product) {
    *product = (Term){.degree = a->degree + b->degree};
    if (product->degree > HIGHEST_DEGREE ||
        __builtin_mul_overflow(a->coefficient, b->coefficient, &product->coefficient))
        return false;
    for (int i = 0, k = 0; i + k < product->degree;) {
        Atom **next = &product->atoms[i + k];
        *next = k == b->degree || (i < a->degree && a->atoms[i]->id < b->atoms[k]->id) ? a->atoms[i++] : b->atoms[k++];
    }
    return true;
}

const Poly *times(const Poly *a, const Poly *b) {
    if (!a || !b || a->terms.count * b->terms.count > 2 * MOST_TERMS)
        return NULL;
    Term terms[2 * MOST_TERMS];
    int count = 0;
    for (int i = 0; i < a->terms.count; i++)
        for (int k = 0; k < b->terms.count; k++)
            if (!multiply_terms(&a->terms.items[i], &b->terms.items[k], &terms[count++]))
                return NULL;
    return sum_of_terms(terms, count);
}

const Poly *scaled(const Poly *a, int64_t factor) { return times(a, constant(factor)); }

const Poly *shifted(const Poly *a, int64_t amount) { return plus(a, constant(amount)); }

const Poly *minus(const Poly *a, const Poly *b) { return plus(a, scaled(b, -1)); }

int64_t constant_term(const Poly *p) {
    return p->terms.count && p->terms.items[0].degree == 0 ? p->terms.items[0].coefficient : 0;
}

bool is_number(const Poly *p, int64_t *value) {
    if (!p || (p->terms.count && LAST(p->terms).degree > 0))
        return false;
    if (value)
        *value = constant_term(p);
    return true;
}

Atom *sole_atom(const Poly *p) {
    const Term *term = p && p->terms.count == 1 ? p->terms.items : NULL;
    return term && term->degree == 1 && term->coefficient == 1 ? term->atoms[0] : NULL;
}

bool is_nonnegative(const Poly *p) {
    if (!p)
        return false;
    int64_t lowest = 0;
    FOR_EACH (term, p->terms) {
        for (int i = 0; i < term.degree; i++)
            if (!term.atoms[i]->is_nonnegative)
                return false;
        if (term.degree && term.coefficient < 0 &&
            (term.degree > 1 || !term.atoms[0]->most || term.coefficient < INT32_MIN))
            return false;
        if (!term.degree || term.coefficient < 0)
            lowest += term.degree ? term.coefficient * term.atoms[0]->most : term.coefficient;
        if (lowest < 0) /* the constant comes first */
            return false;
    }
    return true;
}

bool varies_in(const Poly *p, const Loop *loop) { return !p || (p->loop && p->loop->depth >= loop->depth); }

bool divide_term(const Term *dividend, const Term *divisor, Term *quotient) {
    if (dividend->coefficient % divisor->coefficient != 0)
        return false;
    *quotient = (Term){.coefficient = dividend->coefficient / divisor->coefficient};
    int matched = 0;
    for (int i = 0; i < dividend->degree; i++) {
        if (matched < divisor->degree && dividend->atoms[i] == divisor->atoms[matched])
            matched++;
        else
            quotient->atoms[quotient->degree++] = dividend->atoms[i];
    }
    return matched == divisor->degree;
}

void split_by_atom(const Poly *p, const Atom *atom, const Poly **coefficient, const Poly **rest) {
    Term with[MOST_TERMS], without[MOST_TERMS], divisor = {.degree = 1, .atoms = {(Atom *)atom}, .coefficient = 1};
    int with_count = 0, without_count = 0;
    FOR_EACH (term, p->terms) {
        if (divide_term(&p->terms.items[term_at], &divisor, &with[with_count]))
            with_count++;
        else
            without[without_count++] = term;
    }
    *coefficient = sum_of_terms(with, with_count);
    *rest = sum_of_terms(without, without_count);
}

const Poly *invariant_part(const Poly *p) {
    Term terms[MOST_TERMS];
    int count = 0;
    FOR_EACH (term, p->terms)
        if (!term_poly(term)->loop)
            terms[count++] = term;
    return sum_of_terms(terms, count);
}

const Poly *varying_part(const Poly *p) { return minus(p, invariant_part(p)); }

Atom *latest_atom(const Poly *p) {
    Atom *latest = NULL;
    FOR_EACH (term, p->terms)
        for (int i = 0; i < term.degree; i++) {
            Atom *atom = term.atoms[i];
            if (atom->loop && (!latest || atom->loop->depth > latest->loop->depth ||
                               (atom->loop->depth == latest->loop->depth && atom->id > latest->id)))
                latest = atom;
        }
    return latest;
}

int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : llabs(a); }

int64_t content_of(const Poly *p) {
    int64_t divisor = 0;
    FOR_EACH (term, p->terms)
        divisor = common_divisor(divisor, term.coefficient);
    return divisor;
}

/* Long division by the last term, which leads in the order of degrees. */
const Poly *divided_exactly(const Poly *p, const Poly *divisor) {
    const Poly *quotient = constant(0);
    for (int round = 0; p && divisor && divisor->terms.count && round <= MOST_TERMS; round++) {
        Term part;
        if (!p->terms.count)
            return quotient;
        if (!divide_term(&LAST(p->terms), &LAST(divisor->terms), &part))
            break;
        quotient = plus(quotient, term_poly(part));
        p = minus(p, times(term_poly(part), divisor));
    }
    return NULL;
}

void add_atoms(AtomList *atoms, const Poly *p, bool deeply) {
    if (!p)
        return;
    FOR_EACH (term, p->terms)
        for (int i = 0; i < term.degree; i++) {
            Atom *atom = term.atoms[i];
            if (CONTAINS(*atoms, atom))
                continue;
            PUSH(*atoms, atom);
            const Poly *operands[] = {atom->a, atom->b, atom->c};
            for (int k = 0; deeply && k < COUNT_OF(operands); k++)
                add_atoms(atoms, operands[k], true);
            FOR_EACH (source, atom->sources)
                add_atoms(atoms, deeply ? source.value : NULL, true);
        }
}

AtomList atoms_of(const Poly *p, bool deeply) {
    AtomList atoms = {0};
    add_atoms(&atoms, p, deeply);
    return atoms;
}
