/* Bounds each access by a box that the host can work out at the call. */
#include "analysis/bounds.h"
#include "analysis/solver.h"
#include "analysis/updates.h"
#include "plan/planner.h"

#include <limits.h>

/* How many elements one step of a filter may write behind its count. */
enum { MOST_SLACK = 4 };

/* The one counter that p varies with, by a constant factor; else null. */
static const Atom *sole_counter(const Poly *p, int64_t *factor) {
    const Poly *varying = varying_part(p);
    const Term *term = varying && varying->terms.count == 1 ? varying->terms.items : NULL;
    if (!term || term->degree != 1 || term->atoms[0]->kind != ATOM_COUNTER)
        return NULL;
    *factor = term->coefficient;
    return term->atoms[0];
}

/* Whether the passes that reach a context are all those within some bounds on each counter. */
static bool is_rectangular(const Context *context) {
    for (; context; context = context->parent) {
        PolyList conjuncts = {0};
        add_conjuncts(&conjuncts, context->is_implied ? NULL : context->guard);
        FOR_EACH (conjunct, conjuncts)
            if (conjunct->loop && !sole_counter(conjunct, &(int64_t){0}))
                return false;
        if (!context->loop->is_counted || context->loop->breaks)
            return false;
    }
    return true;
}

static bool touches_whole_box(const Access *access) {
    AtomList counters = {0};
    FOR_EACH (axis, access->axes) {
        int64_t factor = 0;
        Atom *counter = (Atom *)sole_counter(axis.subscript, &factor);
        if (axis.subscript->loop &&
            (!counter || (factor != 1 && factor != -1) || axis_at == 0 || CONTAINS(counters, counter)))
            return false;
        if (counter)
            PUSH(counters, counter);
    }
    return !access->table && !access->is_on_host && !has_padding(access->expr->type) && is_rectangular(access->context);
}

/* An index that a filter counts up stays below the count's final value, which the survey finds. It `advances` if it
 * also stays above what the same bound gives for the count so far. */
static const Poly *bound_by_total(const Access *access, const Poly *subscript, bool *advances) {
    const Loop *loop = access->context->loop;
    while (loop->depth > 1)
        loop = loop->parent;
    FOR_EACH (growth, loop->growths) {
        const Poly *factor = NULL, *rest = NULL;
        split_by_atom(subscript, sole_atom(growth.sofar), &factor, &rest);
        if (growth.total->loop || !is_number(factor, NULL) || constant_term(factor) <= 0)
            continue;
        for (int slack = MOST_SLACK; slack >= 0; slack--) {
            const Poly *limit = shifted(times(factor, growth.total), -slack);
            if (may_hold(access->context, at_least(varying_part(subscript), shifted(limit, 1))))
                continue;
            const Poly *passed = shifted(times(factor, growth.sofar), -slack);
            if (advances)
                *advances = !may_hold(access->context, at_least(passed, varying_part(subscript)));
            return plus(limit, invariant_part(subscript));
        }
    }
    return NULL;
}

/* Whether the count goes up by one in just those passes that reach the context. */
static bool grows_only_in(const Growth *growth, const Context *context) {
    const Atom *choice = sole_atom(growth->growth);
    if (!choice || choice->kind != ATOM_SELECT || context->is_loop_test)
        return false;
    bool grows_if = choice->a == constant(1) && choice->b == constant(0) && context->guard == choice->c;
    bool grows_unless = choice->a == constant(0) && choice->b == constant(1) && context->guard == negation(choice->c);
    if (!grows_if && !grows_unless)
        return false;
    for (context = context->parent; context; context = context->parent)
        if (context->guard && !context->is_loop_test && !context->is_implied)
            return false;
    return true;
}

/* `out[count++] = x` leaves no gap, so what `out` held need not go to the device. */
static bool is_filter_output(const Box *box) {
    const Access *access = box->access;
    const Loop *loop = access->context->loop;
    if (!access->is_write || access->table || access->is_on_host || has_padding(access->expr->type) ||
        loop->depth != 1 || loop->breaks || access->axes.count != 2 || access->axes.items[0].subscript->loop)
        return false;
    const Poly *subscript = access->axes.items[1].subscript, *start = invariant_part(subscript);
    FOR_EACH (growth, loop->growths)
        if (varying_part(subscript) == growth.sofar && !growth.total->loop && box->axes.items[1].low == start &&
            box->axes.items[1].high == plus(start, shifted(growth.total, -1)))
            return grows_only_in(&growth, access->context);
    return false;
}

/* A search through a variable, as for the end of a table, stays within it. Gives the last index, or null. Without that,
 * the other members would be taken for pointers too. */
static const Poly *last_in_table(const Access *access) {
    const Var *object = host_object_of(access->base);
    int64_t member = 0, stride = 0;
    if (!known_size(object) || !access->is_used || access->expr->type != pointer_type() || access->axes.count != 2 ||
        !is_number(access->axes.items[0].subscript, &member) || !is_number(access->axes.items[1].stride, &stride) ||
        member < 0 || member + access->size > stride)
        return NULL;
    return constant((known_size(object) - member - access->size) / stride);
}

static void bound_axes(Box *box, Bounder *bounder) {
    const Access *access = box->access;
    FOR_EACH (axis, access->axes) {
        bool is_last = axis_at > 0 && axis_at == access->axes.count - 1;
        const Poly *high = bound_by_total(access, axis.subscript, is_last ? &box->advances : NULL),
                   *low = scaled(bound_by_total(access, scaled(axis.subscript, -1), NULL), -1);
        low = low ? low : lower_bound(bounder, access->context, axis.subscript);
        high = high ? high : upper_bound(bounder, access->context, axis.subscript);
        if ((!low || !high) && is_last && last_in_table(access)) {
            low = constant(0);
            high = last_in_table(access);
        }
        high = shifted(high, axis_at == 0 ? access->size - 1 : 0);
        if (!low || !high) {
            box->axes.count = 0;
            return;
        }
        PUSH(box->axes, (Interval){axis.stride, low, high});
    }
    box->is_exact = touches_whole_box(access) || is_filter_output(box);
    if (access->axes.count > 2 && access->offset->loop) {
        box->begin = scaled(bound_by_whole_fact(access->context, scaled(access->offset, -1)), -1);
        box->end = shifted(bound_by_whole_fact(access->context, access->offset), access->size);
    }
}

static void bound_by_promises(Box *box, Bounder *bounder) {
    const Access *access = box->access;
    const Var *object = host_object_of(access->base);
    if (known_size(object) && !box->is_exact && (object->type->kind == TYPE_ARRAY || !box->axes.count)) {
        box->begin = box->begin ? box->begin : constant(0);
        box->end = box->end ? least(box->end, constant(known_size(object))) : constant(known_size(object));
    } else if (!box->axes.count) {
        box->begin = lower_bound(bounder, access->context, access->extent_begin);
        box->end = upper_bound(bounder, access->context, access->extent_end);
    }
}

static const char *name_of(const Access *access) {
    if (access->table)
        return name_of(access->table);
    if (access->base && access->base->name)
        return access->base->name;
    return access->expr->name ? access->expr->name : "memory";
}

static Box *make_box(const Footprint *footprint, const Access *access, Bounder bounder) {
    Box *box = NEW(Box, .access = access, .name = name_of(access), .base = -1, .align = 1,
                   .table = access->table ? box_index(footprint, access->table) : -1);
    bounder.before = access->position;
    box->is_reached = reach_condition(&bounder, access->context);
    if (access->base) {
        bound_axes(box, &bounder);
        bound_by_promises(box, &bounder);
        box->exact_if = box->is_exact ? NULL : rows_cover_box(box, bounder.sliced);
        box->is_exact |= box->exact_if != NULL;
    }
    return box;
}

/* Where the box is kept that stands for all reads like this one. A blurred object has one for its writes too. */
static Box **twin_slot(Table *twins, const Access *access) {
    uintptr_t key[8] = {(uintptr_t)access->base, access->is_write};
    if (!access->is_blurred || access->expr->is_atomic) {
        bool is_unique = !access->base || access->is_write || access->is_on_host || access->expr->is_atomic ||
                         as_update(access->stmt);
        key[1] = 2u + access->is_leaf + 2u * access->follows_store + 4u * access->is_relied_on;
        const void *parts[] = {access->offset,     access->context, access->expr->type,
                               access->extent_end, access->value,   is_unique ? access : NULL};
        for (int i = 0; i < COUNT_OF(parts); i++)
            key[2 + i] = (uintptr_t)parts[i];
    }
    return (Box **)table_slot(twins, key, sizeof key);
}

Footprint find_boxes(const Run *run, const Loop *sliced) {
    Footprint footprint = {0};
    Bounder bounder = {.sliced = sliced, .before = INT_MAX};
    Table twins = {0};
    FOR_EACH (access, run->accesses)
        if (access->is_used && access->base)
            PUSH(bounder.scannable, access);
    FOR_EACH (access, run->accesses) {
        if (is_in_frame(access) || (access->is_leaf && !access->is_relied_on) || access->size == 0)
            continue;
        Box **box = twin_slot(&twins, access);
        if (!*box)
            PUSH(footprint.boxes, *box = make_box(&footprint, access, bounder));
        map_set(&footprint.box_of, access, *box);
    }
    FOR_EACH (assumption, run->assumptions) {
        Bounder fresh = bounder;
        const Poly *holds = lower_bound(&fresh, assumption.context, assumption.value);
        holds = any_of(negation(reach_condition(&fresh, assumption.context)), holds ? holds : truth(false));
        if (holds != truth(true))
            ADD_ONCE(footprint.assumptions, holds ? holds : truth(false));
    }
    return footprint;
}

int box_index(const Footprint *footprint, const Access *access) {
    return INDEX_OF(footprint->boxes, map_get(&footprint->box_of, access));
}

static void add_box_atoms(AtomList *atoms, const Box *box) {
    const Poly *others[] = {box->is_reached, box->begin, box->end, box->exact_if,
                            box->access->base && box->table < 0 ? atom_poly(box->access->base) : NULL};
    for (int i = 0; i < COUNT_OF(others); i++)
        add_atoms(atoms, others[i], true);
    FOR_EACH (axis, box->axes) {
        add_atoms(atoms, axis.stride, true);
        add_atoms(atoms, axis.low, true);
        add_atoms(atoms, axis.high, true);
    }
}

AtomList footprint_atoms(const Footprint *footprint) {
    AtomList atoms = {0};
    FOR_EACH (box, footprint->boxes)
        add_box_atoms(&atoms, box);
    FOR_EACH (assumption, footprint->assumptions)
        add_atoms(&atoms, assumption, true);
    return atoms;
}

void choose_extents(Planner *p, Footprint *footprint) {
    FOR_EACH (test, footprint->tests) {
        footprint->boxes.items[test.first]->needs_axes |= test.may_be_in_place;
        footprint->boxes.items[test.second]->needs_axes |= test.may_be_in_place;
    }
    FOR_EACH (box, footprint->boxes) {
        const Access *access = box->access;
        AtomList atoms = {0};
        add_box_atoms(&atoms, box);
        bool may_be_missing = false;
        FOR_EACH (atom, atoms) {
            may_be_missing |= atom->kind == ATOM_MISSING;
            box->is_scanned |= atom->kind == ATOM_SCAN_LOW || atom->kind == ATOM_SCAN_HIGH;
            box->follows_survey |= atom->kind == ATOM_TOTAL;
        }
        box->follows_survey |= access->is_write || access->bins;
        bool is_wanted = !box->axes.count || ((box->is_scanned || may_be_missing) && !box->needs_axes &&
                                              !access->is_used && is_data_dependent(access));
        box->takes_extent = access->base && !access->table && is_wanted && has_extent(p, access->base);
        p->function->declares_extents |= box->takes_extent || !access->base;
        if (is_wanted && host_object_of(access->base) && box->begin && box->end)
            box->axes.count = 0; /* the variable's own size saves the scan */
    }
}
