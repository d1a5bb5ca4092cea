#include "analysis/bounds.h"

#include "analysis/algebra.h"
#include "analysis/limits.h"

enum { MOST_STEPS = 4000 };

const Poly *tighter_bound(const Poly *a, const Poly *b) {
    if (!a || !b)
        return a ? a : b;
    if (!atom_of_kind(least(a, b), ATOM_MIN))
        return least(a, b);
    return atom_poly(intern_atom((Atom){.kind = ATOM_TIGHTER, .a = a, .b = b}));
}

const Poly *lower_bound(Bounder *bounder, const Context *context, const Poly *p) {
    return scaled(upper_bound(bounder, context, scaled(p, -1)), -1);
}

static const Poly *greatest_product(const Poly *a_low, const Poly *a_high, const Poly *b_low, const Poly *b_high) {
    if (is_nonnegative(a_low) && is_nonnegative(b_low))
        return times(a_high, b_high);
    return greatest(greatest(times(a_low, b_low), times(a_low, b_high)),
                    greatest(times(a_high, b_low), times(a_high, b_high)));
}

const Poly *bound_by_whole_fact(const Context *context, const Poly *p) {
    const Poly *best = NULL, *varying = varying_part(p);
    PolyList facts = facts_in(context);
    FOR_EACH (fact, facts) {
        int64_t ratio = 0;
        if (latest_atom(fact) == latest_atom(p) && varying->terms.count > 1 &&
            is_number(divided_exactly(varying, varying_part(fact)), &ratio) && ratio < 0)
            best = tighter_bound(best, minus(p, scaled(fact, ratio)));
    }
    return best;
}

static PolyList limits_from_facts(const Context *context, const Atom *atom, bool is_upper) {
    PolyList limits = {0}, facts = facts_in(context);
    FOR_EACH (fact, facts) {
        const Poly *coefficient = NULL, *rest = NULL;
        int64_t factor = 0;
        if (latest_atom(fact) != atom)
            continue;
        split_by_atom(fact, atom, &coefficient, &rest);
        if (is_number(coefficient, &factor) && (factor < 0) == is_upper)
            PUSH(limits, scaled(floor_quotient(rest, constant(is_upper ? -factor : factor), NULL), is_upper ? 1 : -1));
    }
    return limits;
}

typedef struct {
    Atom *atom;
    const Poly *coefficient, *rest;
} Split;

static const Poly *bound_with(Bounder *b, const Context *context, Split split, const Poly *value) {
    return upper_bound(b, context, plus(times(split.coefficient, value), split.rest));
}

static bool depends_on_slice(const Poly *p) {
    AtomList atoms = {0};
    add_atoms(&atoms, p, true);
    FOR_EACH (atom, atoms)
        if (atom->kind == ATOM_FIRST || atom->kind == ATOM_LAST)
            return true;
    return false;
}

/* An invariant condition that fails if the slice holds no iteration in which this one holds. */
static const Poly *may_hold_in_slice(const Bounder *b, const Context *context, const Poly *condition) {
    const Poly *may = truth(true);
    PolyList conjuncts = {0};
    add_conjuncts(&conjuncts, b->sliced && !b->is_rough ? condition : NULL);
    FOR_EACH (conjunct, conjuncts) {
        Bounder rough = {.sliced = b->sliced, .is_rough = true};
        const Poly *most = is_index_like(conjunct) ? upper_bound(&rough, context, conjunct) : NULL;
        if (most && depends_on_slice(most))
            may = all_of(may, most);
    }
    return may;
}

/* Leaving out a branch that a slice never takes keeps the slices of a clamped stencil from all reaching the edges. */
static const Poly *bound_by_branches(Bounder *b, const Context *context, Split split) {
    const Atom *atom = split.atom;
    const Poly *then = bound_with(b, guarded(context, atom->c), split, atom->a);
    const Poly *otherwise = bound_with(b, guarded(context, negation(atom->c)), split, atom->b);
    const Poly *either = greatest(then, otherwise);
    if (!either)
        return NULL;
    const Poly *taken = choice(may_hold_in_slice(b, context, atom->c),
                               choice(may_hold_in_slice(b, context, negation(atom->c)), either, then), otherwise);
    return taken == either ? either : tighter_bound(either, taken);
}

/* An atom that is one of its two operands. */
static const Poly *bound_by_cases(Bounder *b, const Context *context, Split split, bool is_upper) {
    const Atom *atom = split.atom;
    if (atom->kind == ATOM_SELECT)
        return bound_by_branches(b, context, split);
    const Poly *first = bound_with(b, context, split, atom->a), *second = bound_with(b, context, split, atom->b);
    return (atom->kind == ATOM_MIN) == is_upper ? tighter_bound(first, second) : greatest(first, second);
}

static const Poly *bound_monotonic(Bounder *b, const Context *context, Split split, bool is_upper) {
    const Atom *atom = split.atom;
    const Poly *best = NULL;
    PolyList limits = limits_from_facts(context, atom, is_upper);
    FOR_EACH (limit, limits)
        best = tighter_bound(best, bound_with(b, context, split, limit));
    if (atom->kind == ATOM_SELECT || atom->kind == ATOM_MIN || atom->kind == ATOM_MAX)
        return tighter_bound(best, bound_by_cases(b, context, split, is_upper));
    if (best && atom->kind == ATOM_LOAD) /* saves the scan */
        return best;
    return tighter_bound(best, bound_with(b, context, split, own_limit(b, context, atom, is_upper)));
}

static const Poly *eliminate_latest(Bounder *b, const Context *context, const Poly *p) {
    Split split = {.atom = latest_atom(p)};
    split_by_atom(p, split.atom, &split.coefficient, &split.rest);
    bool is_linear = latest_atom(split.coefficient) != split.atom;
    if (is_linear && is_nonnegative(split.coefficient))
        return bound_monotonic(b, context, split, true);
    if (is_linear && is_nonnegative(scaled(split.coefficient, -1)))
        return bound_monotonic(b, context, split, false);
    const Poly *by_cases =
        is_linear && split.atom->kind == ATOM_SELECT ? bound_by_cases(b, context, split, true) : NULL;
    if (by_cases) /* whatever the coefficient's sign, as in `j == 0 ? j + n - 1 : j - 1` */
        return by_cases;
    if (b->splits_signs && is_linear && !split.coefficient->loop) {
        const Poly *rising = bound_monotonic(b, context, split, true);
        const Poly *falling = rising ? bound_monotonic(b, context, split, false) : NULL;
        if (choice(split.coefficient, rising, falling))
            return choice(split.coefficient, rising, falling);
    }
    const Poly *atom = atom_poly(split.atom);
    const Poly *product =
        greatest_product(lower_bound(b, context, atom), upper_bound(b, context, atom),
                         lower_bound(b, context, split.coefficient), upper_bound(b, context, split.coefficient));
    return plus(product, upper_bound(b, context, split.rest));
}

const Poly *upper_bound(Bounder *bounder, const Context *context, const Poly *p) {
    if (!p || !p->loop)
        return p;
    const void *key[] = {context, p};
    const Poly ***slot = (const Poly ***)table_slot(&bounder->known, (const void *)key, sizeof key);
    /* The entry is made first, so that a value that depends on itself finds no bound. */
    if (!*slot && ++bounder->steps <= MOST_STEPS) {
        *slot = NEW_ARRAY(const Poly *, 1);
        **slot = tighter_bound(bound_by_whole_fact(context, p), eliminate_latest(bounder, context, p));
    }
    return *slot ? **slot : NULL;
}

const Poly *reach_condition(Bounder *bounder, const Context *context) {
    const Poly *condition = truth(true);
    PolyList facts = facts_in(context);
    FOR_EACH (fact, facts)
        if (!fact->loop)
            condition = all_of(condition, fact);
    for (const Loop *loop = context->loop; loop->parent; loop = loop->parent) {
        const Poly *room =
            at_least(upper_bound(bounder, context, loop->counter), lower_bound(bounder, context, loop->counter));
        condition = room ? all_of(condition, room) : condition;
    }
    return condition;
}

const Access *dominating_read(AccessList accesses, const Atom *load, const Context *context, int before) {
    FOR_EACH (access, accesses)
        if (access->value == load && access->position < before && encloses(access->context, context))
            return access;
    return NULL;
}
