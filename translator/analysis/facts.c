/* What is known in a context. From `j < i` and `0 <= j` it derives `1 <= i`, which is what bounds on `i` need. */
#include "analysis/algebra.h"
#include "analysis/bounds.h"
#include "analysis/solver.h"

enum { MOST_DERIVED_FACTS = 48 };

static void add_fact(PolyList *facts, const Poly *fact, int *budget);

/* A 64-bit phase has no ATOM_WRAP. It may come below a limit that it started above. */
static bool may_go_round(const Atom *atom, const Poly *step) {
    AtomList atoms = atoms_of(step, false);
    FOR_EACH (each, atoms)
        if (each->type == integer_type(8, false))
            return true;
    return atom->kind == ATOM_UNKNOWN && !atom->type;
}

static void add_consequences(PolyList *facts, const Poly *fact, int *budget) {
    const Atom *atom = latest_atom(fact);
    const Poly *coefficient = NULL, *rest = NULL;
    int64_t factor = 0, other_factor = 0;
    if (!atom || atom->kind == ATOM_ANY)
        return;
    split_by_atom(fact, atom, &coefficient, &rest);
    if (atom->is_nonnegative && is_nonnegative(scaled(coefficient, -1)) && !may_go_round(atom, coefficient))
        add_fact(facts, rest, budget);
    for (int i = 0, count = facts->count; i < count && is_number(coefficient, &factor); i++) {
        const Poly *other = facts->items[i], *other_coefficient = NULL;
        if (latest_atom(other) != atom)
            continue;
        split_by_atom(other, atom, &other_coefficient, &rest);
        if (is_number(other_coefficient, &other_factor) && (factor > 0) != (other_factor > 0))
            add_fact(facts,
                     plus(scaled(fact, factor > 0 ? -other_factor : other_factor),
                          scaled(other, factor > 0 ? factor : -factor)),
                     budget);
    }
}

static void add_fact(PolyList *facts, const Poly *fact, int *budget) {
    if (!fact || is_nonnegative(fact) || CONTAINS(*facts, fact) || (*budget)-- <= 0)
        return;
    PUSH(*facts, fact);
    add_consequences(facts, fact, budget);
}

static bool is_about_counters(const Poly *condition) { return condition->loop && !varies_with_data(condition); }

/* `i != 0` is `i < 0 || i > 0`, and often only one side can hold. */
static void add_guard(PolyList *facts, const Context *outside, const Poly *guard) {
    PolyList conjuncts = {0};
    add_conjuncts(&conjuncts, guard);
    FOR_EACH (conjunct, conjuncts) {
        const Atom *either = is_about_counters(conjunct) ? atom_of_kind(conjunct, ATOM_ANY) : NULL;
        if (either && !may_hold(outside, either->a))
            add_guard(facts, outside, either->b);
        else if (either && !may_hold(outside, either->b))
            add_guard(facts, outside, either->a);
        else
            add_fact(facts, conjunct, &(int){MOST_DERIVED_FACTS});
    }
}

PolyList facts_in(const Context *context) {
    if (!context)
        return (PolyList){0};
    if (!context->facts) {
        PolyList inherited = facts_in(context->parent), facts = {0};
        FOR_EACH (fact, inherited)
            PUSH(facts, fact);
        add_guard(&facts, context->parent, context->guard);
        ((Context *)context)->facts = duplicate(&facts, sizeof facts);
    }
    return *context->facts;
}
