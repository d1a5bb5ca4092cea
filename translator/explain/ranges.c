/* A box's bounds as people would write them: over the whole loop, in elements, and as C. */
#include "analysis/algebra.h"
#include "explain/findings.h"

#include <string.h>

enum { LONGEST_FORMULA = 60, DEEPEST_FORMULA = 6 };

static const Poly *whole(const Poly *p, const Poly *last, int depth);

/* Each nest has its own atoms. Those that read alike become one, so that the nests' ranges can be compared. */
static Atom *namesake(Atom *atom) {
    static Table first;
    const char *name = atom->kind == ATOM_LOAD ? atom->name : atom->kind <= ATOM_SETTLED ? atom->var->name : NULL;
    Atom **slot = name ? (Atom **)string_slot(&first, name) : &atom;
    return *slot = *slot ? *slot : atom;
}

static bool is_least_of(const Poly *p, const Poly *part) {
    const Atom *atom = p ? atom_of_kind(p, ATOM_MIN) : NULL;
    return atom && (atom->a == part || atom->b == part);
}

static const Poly *lesser(const Poly *a, const Poly *b) {
    return is_least_of(a, b) ? a : is_least_of(b, a) ? b : least(a, b);
}

/* `last` is null for a grid. Leaves out the fallbacks for values that wrap or have no bound. */
static const Poly *whole_atom(Atom *atom, const Poly *last, int depth) {
    if (atom->kind == ATOM_FIRST || atom->kind == ATOM_LAST)
        return atom->kind == ATOM_LAST ? last : constant(0);
    if (atom->kind < ATOM_DIVIDE || atom->kind > ATOM_TIGHTER)
        return atom_poly(namesake(atom));
    const Poly *a = whole(atom->a, last, depth + 1), *b = whole(atom->b, last, depth + 1);
    switch (atom->kind) {
    case ATOM_DIVIDE:
    case ATOM_FLOOR: return quotient(a, b);
    case ATOM_REMAINDER: return modulo(a, b);
    case ATOM_WRAP: return a;
    case ATOM_MIN: return lesser(a, b);
    case ATOM_MAX: return greatest(a, b);
    case ATOM_POWER: return power_of_two(a);
    case ATOM_TIGHTER: return a && b ? lesser(a, b) : a ? a : b;
    case ATOM_SELECT:
        if (!last && has_atom(atom->c, ATOM_FIRST)) /* a grid's bounds are narrower within one row of groups */
            return b;
        return b == missing() ? a : a == missing() ? b : choice(whole(atom->c, last, depth + 1), a, b);
    default: return NULL;
    }
}

static const Poly *whole(const Poly *p, const Poly *last, int depth) {
    if (!p || depth > DEEPEST_FORMULA)
        return NULL;
    const Poly *sum = constant(0);
    FOR_EACH (term, p->terms) {
        const Poly *product = constant(term.coefficient);
        for (int i = 0; i < term.degree; i++)
            product = times(product, whole_atom(term.atoms[i], last, depth));
        sum = plus(sum, product);
    }
    return sum;
}

/* The element that holds this byte. */
static const Poly *element_at(const Poly *offset, int64_t size) {
    if (!offset)
        return NULL;
    int64_t within = (constant_term(offset) % size + size) % size;
    return divided_exactly(shifted(offset, -within), constant(size));
}

static Range in_elements(const Box *box, const Poly *low, const Poly *high) {
    const Var *base = box->access->base ? box->access->base->var : NULL;
    const Type *object = base && base->object ? base->object->type : NULL;
    int64_t size = object && object->kind == TYPE_ARRAY ? object->element->size : base ? base->pointee_size : 0;
    if (size > 0 && element_at(low, size) && element_at(high, size))
        return (Range){element_at(low, size), element_at(high, size), true};
    return (Range){element_at(low, box->access->size), element_at(high, box->access->size), false};
}

Range range_of(const Nest *nest, const Box *box) {
    const Poly *low = box->axes.count ? constant(0) : box->begin, *high = box->axes.count ? low : shifted(box->end, -1);
    FOR_EACH (axis, box->axes) {
        bool descends = is_nonnegative(scaled(axis.stride, -1));
        low = plus(low, times(axis.stride, descends ? axis.high : axis.low));
        high = plus(high, times(axis.stride, descends ? axis.low : axis.high));
    }
    Range guarded =
        nest->grid ? in_elements(box, whole(box->begin, NULL, 0), whole(shifted(box->end, -1), NULL, 0)) : (Range){0};
    if (formula_of(guarded.low) && formula_of(guarded.high))
        return guarded;
    const Poly *last = !nest->grid ? whole(shifted(nest->parallel.items[0]->count, -1), NULL, 0) : NULL;
    return in_elements(box, whole(low, last, 0), whole(high, last, 0));
}

static const char *poly_text(const Poly *p, int depth);

static const char *operation_text(const char *before, const Atom *atom, const char *between, int depth) {
    const char *a = poly_text(atom->a, depth + 1), *b = poly_text(atom->b, depth + 1);
    if (!a || !b)
        return NULL;
    if (*before)
        return format("%s(%s, %s)", before, a, b);
    return format("(%s %s %s)", strchr(a, ' ') ? format("(%s)", a) : a, between,
                  strchr(b, ' ') ? format("(%s)", b) : b);
}

static const char *atom_text(const Atom *atom, int depth) {
    const char *operand = atom->kind == ATOM_POWER || atom->kind == ATOM_WRAP ? poly_text(atom->a, depth + 1) : NULL;
    const char *scanned = atom->access ? atom->access->expr->name : NULL;
    switch (atom->kind) {
    case ATOM_INPUT:
    case ATOM_SETTLED: return atom->var->name;
    case ATOM_TOTAL: return format("total(%s)", atom->var->name);
    case ATOM_LOAD: return atom->name;
    case ATOM_DIVIDE:
    case ATOM_FLOOR: return operation_text("", atom, "/", depth);
    case ATOM_REMAINDER: return operation_text("", atom, "%", depth);
    case ATOM_MIN: return operation_text("min", atom, "", depth);
    case ATOM_MAX: return operation_text("max", atom, "", depth);
    case ATOM_POWER: return operand ? format("(1 << %s)", operand) : NULL;
    case ATOM_WRAP: return operand && strchr(operand, ' ') ? format("(%s)", operand) : operand;
    case ATOM_SCAN_LOW: return scanned ? format("min(%s)", scanned) : NULL;
    case ATOM_SCAN_HIGH: return scanned ? format("max(%s)", scanned) : NULL;
    default: return NULL;
    }
}

/* Without its sign. */
static const char *term_text(Term term, int depth) {
    StringList factors = {0};
    uint64_t size = term.coefficient < 0 ? 0 - (uint64_t)term.coefficient : (uint64_t)term.coefficient;
    if (size != 1 || !term.degree)
        PUSH(factors, format("%lu", size));
    for (int i = 0; i < term.degree; i++) {
        PUSH(factors, atom_text(term.atoms[i], depth));
        if (!LAST(factors))
            return NULL;
    }
    return join(factors, "*");
}

/* What is added comes before what is taken away. */
static const char *poly_text(const Poly *p, int depth) {
    if (!p || depth > DEEPEST_FORMULA)
        return NULL;
    Text text = {0};
    for (int negative = 0; negative < 2; negative++)
        FOR_EACH_REVERSED (term, p->terms) {
            const char *part = (term.coefficient < 0) == negative ? term_text(term, depth) : "";
            if (!part)
                return NULL;
            text_add(&text, !*part ? "" : !text.size ? (negative ? "-" : "") : negative ? " - " : " + ");
            text_add(&text, part);
        }
    return text.size ? text_string(&text) : "0";
}

const char *formula_of(const Poly *p) {
    const char *text = poly_text(p, 0);
    return text && strlen(text) <= LONGEST_FORMULA ? text : NULL;
}
