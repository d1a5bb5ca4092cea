/* Recognises rows that lie end to end, as in `for (k = starts[i]; k < starts[i + 1]; k++)`. A read of all of them
 * covers its box, so the runtime may scan and copy that without asking the system whether each page is there. */
#include "analysis/algebra.h"
#include "plan/planner.h"

static bool runs_in_every_pass(const Context *context) {
    for (; context; context = context->parent)
        if ((context->guard && !context->is_loop_test && !context->is_implied) || !context->loop->is_counted ||
            context->loop->breaks)
            return false;
    return true;
}

static const Poly *loaded_in_pass(const Atom *load, const Poly *origin, const Poly *step, const Poly *pass) {
    const Poly *address = plus(origin, times(step, pass));
    return address ? atom_poly(intern_atom((Atom){.kind = ATOM_LOAD, .a = address, .type = load->type})) : NULL;
}

/* Whether or not the starts ascend, every index from the first row's start to the last row's end lies in some row. */
const Poly *rows_cover_box(const Box *box, const Loop *sliced) {
    const Access *access = box->access;
    const Loop *row = access->context->loop;
    if (access->is_write || access->table || access->is_on_host || box->axes.count != 2 || !sliced ||
        row->parent != sliced || sliced->depth != 1 || access->axes.items[0].subscript->loop ||
        has_padding(access->expr->type) || !runs_in_every_pass(access->context))
        return NULL;
    const Poly *subscript = access->axes.items[1].subscript, *shift = invariant_part(subscript),
               *row_start = minus(varying_part(subscript), row->counter), *step = NULL, *origin = NULL;
    const Atom *start = atom_of_kind(row_start, ATOM_LOAD), *end = atom_of_kind(plus(row_start, row->count), ATOM_LOAD);
    if (!start || !end || start->type != end->type)
        return NULL;
    split_by_atom(start->a, sole_atom(sliced->counter), &step, &origin);
    if (!step || !origin || step->loop || origin->loop || end->a != plus(start->a, step))
        return NULL;
    const Poly *first = atom_poly(intern_atom((Atom){.kind = ATOM_FIRST, .is_nonnegative = true})),
               *last = atom_poly(intern_atom((Atom){.kind = ATOM_LAST, .is_nonnegative = true}));
    const Poly *lowest = plus(loaded_in_pass(start, origin, step, first), shift),
               *beyond = plus(loaded_in_pass(start, origin, step, least(shifted(last, 1), sliced->count)), shift);
    Interval indexes = box->axes.items[1];
    return least(at_least(indexes.low, lowest), at_least(beyond, shifted(indexes.high, 1)));
}
