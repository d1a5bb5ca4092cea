#include "analysis/dependence.h"

#include "analysis/algebra.h"
#include "analysis/axes.h"
#include "analysis/solver.h"

#include <stdlib.h>

/* A constant distance of this many elements is taken for one between rows. */
enum { FAR_ELEMENTS = 64 };

bool are_comparable(const Access *a, const Access *b) {
    if (!a->base || !b->base || a->axes.count != b->axes.count || !a->table != !b->table)
        return false;
    FOR_EACH (axis, a->axes) {
        const Poly *other = b->axes.items[axis_at].stride;
        if (axis.stride != other && is_number(axis.stride, NULL) && is_number(other, NULL))
            return false;
    }
    return !a->table || are_comparable(a->table, b->table);
}

static bool bytes_are_apart(const Access *a, const Access *b) {
    int64_t distance = 0;
    const Poly *first = a->axes.items[0].subscript;
    return !first->loop && is_number(minus(b->axes.items[0].subscript, first), &distance) &&
           (distance >= a->size || -distance >= b->size);
}

static void require_meeting(Question *q, const Access *a, const Access *b) {
    FOR_EACH (axis, a->axes) {
        const Poly *other = b->axes.items[axis_at].subscript;
        const char *left = poly_text(q, 0, axis.subscript), *right = poly_text(q, 1, other);
        if (axis_at == 0)
            require(q, "%s < %s + %ld and %s < %s + %ld", left, right, b->size, right, left, a->size);
        else
            require(q, "%s = %s", left, right);
        define_atoms(q, 0, axis.subscript);
        define_atoms(q, 1, other);
    }
    if (a->table)
        require_meeting(q, a->table, b->table);
}

static bool is_satisfiable_in_contexts(Question *q, const Access *a, const Access *b) {
    require_context(q, 0, a->context, NULL);
    require_context(q, 1, b->context, NULL);
    return is_satisfiable(q);
}

bool may_meet(const Access *a, const Access *b) {
    if (bytes_are_apart(a, b))
        return false;
    Question q = {0};
    require_meeting(&q, a, b);
    return is_satisfiable_in_contexts(&q, a, b);
}

/* Whether equal values of this subscript mean the same pass, given the same passes of `outer`. */
static bool names_the_pass(const Poly *subscript, const Loop *loop, LoopList outer) {
    const Poly *factor = NULL, *rest = NULL, *ignored = NULL;
    split_by_atom(subscript, sole_atom(loop->counter), &factor, &rest);
    FOR_EACH (each, outer)
        split_by_atom(rest, sole_atom(each->counter), &ignored, &rest);
    AtomList atoms = atoms_of(varying_part(subscript), false);
    FOR_EACH (atom, atoms)
        if (atom->kind != ATOM_COUNTER)
            return false;
    return is_number(factor, NULL) && factor != constant(0) && !rest->loop;
}

/* The usual case, which needs no solver. */
static bool share_a_naming_subscript(const Access *a, const Access *b, const Loop *loop, LoopList outer) {
    FOR_EACH (axis, a->axes)
        if (axis_at > 0 && axis.subscript == b->axes.items[axis_at].subscript &&
            names_the_pass(axis.subscript, loop, outer))
            return true;
    return a->table && share_a_naming_subscript(a->table, b->table, loop, outer);
}

static const char *comes_first(Question *q, int side, const Loop *loop, const Poly *subscripts) {
    const char *mine = poly_text(q, side, loop->counter);
    const char *text = format("%s < %s", mine, poly_text(q, !side, loop->counter));
    AtomList atoms = atoms_of(subscripts, true);
    FOR_EACH (growth, loop->growths) {
        const Poly *grown = plus(growth.sofar, growth.growth);
        if (!grown || !CONTAINS(atoms, sole_atom(growth.sofar)))
            continue;
        mine = poly_text(q, side, grown);
        text = format("%s and %s <= %s", text, mine, poly_text(q, !side, growth.sofar));
    }
    return text;
}

bool may_meet_across(const Access *a, const Access *b, const Loop *loop, LoopList outer) {
    if (bytes_are_apart(a, b) || share_a_naming_subscript(a, b, loop, outer))
        return false;
    Question q = {0};
    FOR_EACH (each, outer)
        q.shared_depth += each->depth == q.shared_depth + 1;
    FOR_EACH (each, outer) {
        const char *mine = poly_text(&q, 0, each->counter);
        require(&q, "%s = %s", mine, poly_text(&q, 1, each->counter));
    }
    require_meeting(&q, a, b);
    /* Growth is measured within one run of the loop. */
    const Poly *subscripts = q.shared_depth == loop->depth - 1 ? a->offset : NULL;
    const char *one_order = comes_first(&q, 0, loop, subscripts);
    require(&q, "((%s) or (%s))", one_order, comes_first(&q, 1, loop, subscripts));
    return is_satisfiable_in_contexts(&q, a, b);
}

bool may_meet_earlier(const Access *a, const Access *b, const Loop *loop, bool or_same) {
    if (bytes_are_apart(a, b))
        return false;
    Question q = {0};
    require_meeting(&q, a, b);
    const char *earlier = poly_text(&q, 1, loop->counter);
    require(&q, "%s %s %s", earlier, or_same ? "<=" : "<", poly_text(&q, 0, loop->counter));
    return is_satisfiable_in_contexts(&q, a, b);
}

static bool stays_in_its_element(const Access *access) {
    int64_t start = 0, element = 0;
    if (access->table || access->axes.count < 2 || !is_number(access->axes.items[1].stride, &element))
        return false;
    FOR_EACH (axis, access->axes)
        if (axis_at > 0 && content_of(axis.stride) % element != 0)
            return false;
    return is_number(access->axes.items[0].subscript, &start) && start >= 0 && start + access->size <= element;
}

bool are_different_members(const Access *a, const Access *b) {
    return stays_in_its_element(a) && stays_in_its_element(b) && bytes_are_apart(a, b);
}

bool needs_no_test(const Access *a, const Access *b) {
    if (a->axes.count == 1 && !a->table)
        return true;
    return are_different_members(a, b) || (a->axes.count == 2 && stays_in_its_element(a) && stays_in_its_element(b));
}

static void add_count_atoms(AtomList *atoms, const Access *access) {
    for (const Loop *loop = access->context->loop; loop; loop = loop->parent)
        add_atoms(atoms, loop->count, true);
}

static const Atom *running_count_in(const Access *access) {
    AtomList atoms = atoms_of(access->offset, false);
    FOR_EACH (atom, atoms)
        if (atom->kind == ATOM_UNKNOWN && atom->loop->depth == 1 && atom_of_kind(atom->b, ATOM_TOTAL))
            return atom;
    return NULL;
}

/* A distance of whole rows of a variable-length array is covered by the counter of the rows. */
static bool is_row_size(const Atom *atom) { return atom->var && atom->var->spelling; }

bool are_likely_apart(const Access *a, const Access *b, VarList ordered) {
    /* A partition, which fills one array from both ends. */
    if (running_count_in(a) && running_count_in(b) && running_count_in(a) != running_count_in(b))
        return true;
    if (a == b || is_data_dependent(a) || is_data_dependent(b) || a->table)
        return false;
    const Poly *distance = invariant_part(minus(a->offset, b->offset) ? minus(a->offset, b->offset) : constant(0));
    AtomList counted = {0}, atoms = atoms_of(distance, false);
    add_count_atoms(&counted, a);
    add_count_atoms(&counted, b);
    FOR_EACH (atom, atoms)
        if (!CONTAINS(counted, atom) && !CONTAINS(ordered, atom->var) && !is_row_size(atom))
            return true;
    return counted.count && is_number(distance, NULL) && llabs(constant_term(distance)) >= FAR_ELEMENTS * a->size &&
           a->axes.count == 2;
}
