#include "analysis/axes.h"

#include "analysis/algebra.h"
#include "analysis/bounds.h"
#include "analysis/reliance.h"
#include "kiln/abi.h"

#include <stdlib.h>

/* A neighbour this many elements back is taken for one in the same row, and a shorter stride for no row. */
enum { NEAR_ELEMENTS = 16 };

/* An offset is the sum of `factor * varying` over its parts, where `factor` is invariant. */
typedef struct {
    const Poly *varying, *factor;
} Part;
typedef LIST(Part) PartList;
typedef LIST(int64_t) NumberList;

typedef struct {
    AccessList accesses;
    PolyList symbolic; /* its strides that are not constants */
    const Run *run;
} Family;

static PartList varying_parts(const Poly *offset) {
    PartList parts = {0};
    FOR_EACH (term, offset->terms) {
        Term halves[2] = {{.coefficient = term.coefficient}, {.coefficient = 1}};
        for (int i = 0; i < term.degree; i++) {
            Term *half = &halves[term.atoms[i]->loop != NULL];
            half->atoms[half->degree++] = term.atoms[i];
        }
        int at = 0;
        while (at < parts.count && parts.items[at].varying != term_poly(halves[1]))
            at++;
        if (halves[1].degree && at == parts.count)
            PUSH(parts, (Part){term_poly(halves[1]), constant(0)});
        if (halves[1].degree)
            parts.items[at].factor = plus(parts.items[at].factor, term_poly(halves[0]));
    }
    return parts;
}

/* Takes the multiples of a symbolic stride out of `*rest`, and returns how many. */
static const Poly *take_multiples(const Poly **rest, const Poly *stride) {
    const Poly *count = constant(0), *whole = *rest;
    FOR_EACH_REVERSED (term, whole->terms) {
        Term times_over;
        const Poly *left = divide_term(&term, &LAST(stride->terms), &times_over)
                               ? minus(*rest, times(term_poly(times_over), stride))
                               : NULL;
        if (left) {
            count = plus(count, term_poly(times_over));
            *rest = left;
        }
    }
    return count;
}

static int compare_strides(const void *a, const void *b) {
    const Poly *left = *(const Poly *const *)a, *right = *(const Poly *const *)b;
    int degrees = LAST(left->terms).degree - LAST(right->terms).degree;
    if (degrees || !is_number(left, NULL))
        return degrees ? degrees : LAST(left->terms).atoms[0]->id - LAST(right->terms).atoms[0]->id;
    return (constant_term(left) > constant_term(right)) - (constant_term(left) < constant_term(right));
}

static void add_symbolic_stride(PolyList *strides, const Poly *factor) {
    const Poly *rest = factor;
    FOR_EACH (stride, *strides) {
        const Poly *unit = divided_exactly(stride, constant(content_of(stride)));
        if (is_number(divided_exactly(factor, unit), NULL)) {
            strides->items[stride_at] = scaled(unit, common_divisor(content_of(stride), content_of(factor)));
            return;
        }
        const Poly *before = rest;
        if (!is_number(take_multiples(&rest, stride), NULL))
            rest = before;
    }
    if (!is_number(rest, NULL))
        PUSH(*strides, scaled(factor, LAST(factor->terms).coefficient < 0 ? -1 : 1));
}

static PolyList symbolic_strides(AccessList family) {
    PolyList strides = {0};
    for (int simple = 1; simple >= 0; simple--)
        FOR_EACH (access, family) {
            PartList parts = varying_parts(access->offset);
            FOR_EACH (part, parts)
                if (!is_number(part.factor, NULL) && (part.factor->terms.count == 1) == simple)
                    add_symbolic_stride(&strides, part.factor);
        }
    if (strides.count)
        qsort((void *)strides.items, (size_t)strides.count, sizeof(Poly *), compare_strides);
    return strides;
}

static const Poly *without_symbolic(const Poly *offset, PolyList strides) {
    FOR_EACH_REVERSED (stride, strides)
        take_multiples(&offset, stride);
    return offset;
}

static void add_sorted(NumberList *numbers, int64_t number) {
    FOR_EACH (known, *numbers)
        if (known == number)
            return;
    PUSH(*numbers, number);
    for (int i = numbers->count - 1; i > 0 && numbers->items[i - 1] > number; i--) {
        numbers->items[i] = numbers->items[i - 1];
        numbers->items[i - 1] = number;
    }
}

static bool is_written_stride(const Family *family, int64_t bytes, int64_t element) {
    return CONTAINS(family->run->scales, constant(bytes)) ||
           CONTAINS(family->run->multipliers, constant(bytes / element));
}

static bool has_unit_step(const Family *family, int64_t element) {
    FOR_EACH (access, family->accesses)
        FOR_EACH (term, access->offset->terms)
            if (term.degree && llabs(term.coefficient) == element && term_poly(term)->loop)
                return true;
    return false;
}

/* In `a[i][i + j]` the factor of i is a row and an element. Returns the row, or else the factor as it is. */
static int64_t without_diagonal(const Family *family, int64_t factor, int64_t element) {
    if (element == 0 || factor % element != 0 || is_written_stride(family, factor, element) ||
        !has_unit_step(family, element))
        return factor;
    for (int64_t row = factor - element; row <= factor + element; row += 2 * element)
        if (row > 2 * element && is_written_stride(family, row, element))
            return row;
    return factor;
}

static NumberList constant_factors(const Family *family, const Access *access) {
    NumberList factors = {0};
    const Poly *rest = without_symbolic(access->offset, family->symbolic);
    FOR_EACH (term, rest->terms) {
        int64_t factor = llabs(term.coefficient);
        if (!term.degree || (!term_poly(term)->loop && factor < NEAR_ELEMENTS * access->size))
            continue;
        add_sorted(&factors, without_diagonal(family, factor, access->size));
        if (without_diagonal(family, factor, access->size) != factor)
            add_sorted(&factors, access->size);
    }
    return factors;
}

/* The accesses with the most factors show the dimensions; the others must fit in. */
static NumberList constant_strides(const Family *family, int most) {
    NumberList strides = {0};
    FOR_EACH (access, family->accesses) {
        NumberList factors = constant_factors(family, access);
        if (factors.count > strides.count)
            strides = factors;
        else if (factors.count == strides.count)
            FOR_EACH (factor, factors)
                strides.items[factor_at] = common_divisor(strides.items[factor_at], factor);
    }
    strides.count = strides.count < most ? strides.count : most;
    FOR_EACH (access, family->accesses) {
        NumberList factors = constant_factors(family, access);
        FOR_EACH (factor, factors) {
            bool fits = false;
            FOR_EACH (stride, strides)
                fits |= factor % stride == 0;
            if (!fits && strides.count)
                strides.items[0] = common_divisor(strides.items[0], factor);
        }
    }
    NumberList distinct = {0};
    FOR_EACH (stride, strides)
        add_sorted(&distinct, stride);
    if (!distinct.count)
        PUSH(distinct, family->accesses.items[0]->size > 0 ? family->accesses.items[0]->size : 1);
    return distinct;
}

static const Poly *take_constant_multiples(const Poly **rest, int64_t stride, int64_t bias, int64_t element) {
    const Poly *count = constant(0), *whole = *rest;
    FOR_EACH (term, whole->terms) {
        bool is_diagonal = term.degree && stride > 2 * element && llabs(llabs(term.coefficient) - stride) == element;
        if (is_diagonal)
            term.coefficient = term.coefficient < 0 ? -stride : stride;
        if (term.degree && term.coefficient % stride != 0)
            continue;
        int64_t biased = term.coefficient + (term.degree ? 0 : bias);
        term.coefficient = biased / stride - (biased % stride < 0);
        count = plus(count, term_poly(term));
    }
    *rest = minus(*rest, scaled(count, stride));
    return count;
}

static const Poly *unscanned_bound(const Access *access, const Poly *p, bool is_upper) {
    return (is_upper ? upper_bound : lower_bound)(&(Bounder){0}, access->context, p);
}

/* `i * n + n - 1 - j` is the end of row i, not a negative place in the next one. */
static void borrow_for_negative_subscripts(Access *access) {
    for (int k = 1; k + 1 < access->axes.count; k++) {
        Axis *axis = &access->axes.items[k], *outer = axis + 1;
        const Poly *length = divided_exactly(outer->stride, axis->stride);
        int64_t highest = 0;
        if (length && is_number(unscanned_bound(access, axis->subscript, true), &highest) && highest < 0) {
            axis->subscript = plus(axis->subscript, length);
            outer->subscript = shifted(outer->subscript, -1);
        }
    }
}

static bool lay_out(Access *access, NumberList constants, PolyList symbolic, bool bytes_may_vary) {
    int count = 1 + constants.count + symbolic.count;
    Axis *axes = NEW_ARRAY(Axis, count);
    const Poly *rest = access->offset;
    FOR_EACH_REVERSED (stride, symbolic)
        axes[1 + constants.count + stride_at] = (Axis){stride, take_multiples(&rest, stride)};
    FOR_EACH_REVERSED (stride, constants) {
        int64_t near = NEAR_ELEMENTS * constants.items[0], bias = stride_at == 0      ? 0
                                                                  : near < stride / 2 ? near
                                                                                      : stride / 2;
        axes[1 + stride_at] =
            (Axis){constant(stride),
                   rest ? take_constant_multiples(&rest, stride, bias, stride_at ? access->size : stride) : NULL};
    }
    axes[0] = (Axis){constant(1), rest};
    access->axes.items = axes;
    access->axes.count = count;
    for (int k = 0; k < count; k++)
        if (!axes[k].subscript)
            return false;
    borrow_for_negative_subscripts(access);
    return rest && (bytes_may_vary || !rest->loop);
}

/* The constant that an upper bound is sure not to exceed; else null. */
static const Poly *constant_ceiling(const Poly *bound) {
    if (!bound || is_number(bound, NULL))
        return bound;
    const Atom *atom = sole_atom(shifted(bound, -constant_term(bound)));
    if (!atom || (atom->kind != ATOM_TIGHTER && atom->kind != ATOM_MIN))
        return NULL;
    return shifted(constant_ceiling(atom->a) ? constant_ceiling(atom->a) : constant_ceiling(atom->b),
                   constant_term(bound));
}

/* As in a[2 * i + j] with j up to 2: no test at the call could pass, so the proof must see the flat index. */
static bool overflows_row(AccessList family, int axis) {
    const Poly *highest = NULL, *lowest = NULL;
    const Axis *inner = &family.items[0]->axes.items[axis];
    FOR_EACH (access, family) {
        const Poly *subscript = varying_part(access->axes.items[axis].subscript),
                   *start = constant(constant_term(access->axes.items[axis].subscript));
        const Poly *high = plus(constant_ceiling(unscanned_bound(access, subscript, true)), start);
        const Poly *low = minus(start, constant_ceiling(unscanned_bound(access, scaled(subscript, -1), true)));
        if (high && low) {
            highest = highest ? greatest(highest, high) : high;
            lowest = lowest ? least(lowest, low) : low;
        }
    }
    int64_t length = (constant_term(inner[1].stride) + constant_term(inner->stride) - 1) / constant_term(inner->stride);
    return highest && is_nonnegative(shifted(minus(highest, lowest), -length));
}

static bool shares_an_atom(AtomList atoms, const Poly *p) {
    AtomList own = atoms_of(varying_part(p), false);
    FOR_EACH (atom, own)
        if (atom->loop && CONTAINS(atoms, atom))
            return true;
    return false;
}

/* As where the last tile of a row is cut short: bounded apart, the tiles and their elements would overrun the row. */
static bool is_clipped(const Family *family, int axis) {
    FOR_EACH (access, family->accesses) {
        PolyList facts = family->symbolic.count ? facts_in(access->context) : (PolyList){0};
        FOR_EACH (fact, facts) {
            AtomList atoms = atoms_of(fact, true);
            if (shares_an_atom(atoms, access->axes.items[axis].subscript) &&
                shares_an_atom(atoms, access->axes.items[axis + 1].subscript))
                return true;
        }
    }
    return false;
}

/* Beside `copy = p[i]`, the k of `p[i].v[k] = x` can be no axis, since the copy spans all its values and no test at the
 * call could pass. It goes into the bytes instead. Gives the strides that are left. */
static NumberList without_spanned(const Family *family, NumberList strides) {
    int64_t widest = 0;
    bool is_written = false;
    FOR_EACH (access, family->accesses) {
        widest = access->size > widest ? access->size : widest;
        is_written |= access->is_write;
    }
    NumberList left = {0};
    FOR_EACH (stride, strides)
        if (stride >= widest)
            PUSH(left, stride);
    return is_written && left.count ? left : strides;
}

static bool lay_out_family(const Family *family, int most_constants) {
    NumberList all = constant_strides(family, most_constants), constants = without_spanned(family, all);
    bool works = true;
    FOR_EACH (access, family->accesses)
        works &= lay_out(access, constants, family->symbolic, constants.count < all.count);
    for (int axis = 1; works && axis < constants.count; axis++)
        works = !overflows_row(family->accesses, axis) && !is_clipped(family, axis);
    return works || (all.count > 1 && lay_out_family(family, all.count - 1));
}

static void find_family_axes(const Run *run, AccessList family) {
    Family whole = {family, symbolic_strides(family), run};
    int room = KILN_RT_MAX_AXES - 1 - whole.symbolic.count;
    if (room > 0 && lay_out_family(&whole, room))
        return;
    FOR_EACH (access, family) {
        access->axes.count = access->axes.capacity = 0;
        PUSH(access->axes, (Axis){constant(1), access->offset});
    }
}

bool is_in_frame(const Access *access) { return access->base && access->base->kind == ATOM_FRAME; }

bool is_in_shared(const Access *access) { return is_in_frame(access) && access->base->var->storage == STORAGE_SHARED; }

bool is_data_dependent(const Access *access) { return varies_with_data(access->offset); }

/* `2 * (j - j % s) + j % s` has the subscripts j / s and j % s. */
static const Poly *with_quotients(const Poly *offset) {
    AtomList atoms = atoms_of(offset, false);
    FOR_EACH (atom, atoms) {
        const Atom *dividend = atom->kind == ATOM_REMAINDER && !atom->b->loop ? sole_atom(atom->a) : NULL;
        const Poly *factor = NULL, *own_factor = NULL, *rest = NULL;
        if (!dividend || !dividend->loop || !offset)
            continue;
        split_by_atom(offset, atom, &own_factor, &rest);
        split_by_atom(offset, dividend, &factor, &rest);
        const Poly *parts = plus(times(quotient(atom->a, atom->b), atom->b), atom_poly(atom));
        if (is_nonnegative(scaled(times(factor, own_factor), -1)) && plus(times(factor, parts), rest))
            offset = plus(times(factor, parts), rest);
    }
    return offset;
}

static void find_family(const Run *run, Access *access) {
    access->offset = with_quotients(access->offset);
    if (!access->offset)
        access->base = NULL;
    access->family = access->base;
    if (!access->base || access->base->kind != ATOM_LOAD || !access->base->loop)
        return;
    access->table = dominating_read(run->accesses, access->base, access->context, access->position);
    if (access->table && access->table->base) {
        /* The rows of one table are a family, whose name is that table's family's. */
        static Table rows;
        void **family = table_slot(&rows, (const void *)&access->table->family, sizeof(void *));
        access->family = *family = *family ? *family : NEW(char, 0);
    } else {
        access->table = NULL;
        access->family = access->base = NULL;
    }
}

/* As in `name[k++] = c`: where nothing else limits a subscript, C's rule that it stays in its row does. Elsewhere the
 * tests at the call also catch a program that breaks the rule. */
static void keep_in_row(Access *access) {
    const Poly *within = access->promise ? NULL : minus(access->offset, access->extent_begin);
    const Poly *room = within ? shifted(minus(access->extent_end, access->offset), -access->size) : NULL;
    if (!room || access->expr->type->holds_pointers || has_atom(within, ATOM_LOAD) ||
        (unscanned_bound(access, within, true) && unscanned_bound(access, within, false)))
        return;
    access->context = guarded(guarded(access->context, within), room);
}

void find_axes(Run *run) {
    LIST(AccessList *) families = {0};
    Table members = {0};
    FOR_EACH (access, run->accesses) {
        keep_in_row(access);
        find_family(run, access);
        if (!access->base || is_in_frame(access))
            continue;
        if (!map_get(&members, access->family)) {
            PUSH(families, NEW(AccessList, 0));
            map_set(&members, access->family, LAST(families));
        }
        PUSH(*(AccessList *)map_get(&members, access->family), access);
    }
    FOR_EACH (family, families)
        find_family_axes(run, *family);
    find_reliance(run);
}
