#include "analysis/limits.h"

#include "analysis/algebra.h"

/* A range this small is worth having even when nothing but a type gives it. */
enum { USEFUL_RANGE = 1 << 24 };

typedef struct {
    Bounder *bounder;
    const Context *context;
    bool is_upper;
} Query;

static const Poly *high(Query q, const Poly *p) { return upper_bound(q.bounder, q.context, p); }

static const Poly *low(Query q, const Poly *p) { return lower_bound(q.bounder, q.context, p); }

static const Poly *wanted_side(Query q, const Poly *p) { return q.is_upper ? high(q, p) : low(q, p); }

static const Poly *looser(Query q, const Poly *a, const Poly *b) { return q.is_upper ? greatest(a, b) : least(a, b); }

static const Poly *tighter(Query q, const Poly *a, const Poly *b) {
    return q.is_upper ? tighter_bound(a, b) : scaled(tighter_bound(scaled(a, -1), scaled(b, -1)), -1);
}

static const Poly *or_missing(const Poly *limit) { return limit ? limit : missing(); }

static const Poly *magnitude(Query q, const Poly *p) { return greatest(high(q, p), scaled(low(q, p), -1)); }

static const Poly *type_limit(Query q, const Atom *atom) {
    if (!q.is_upper && atom->is_nonnegative)
        return constant(0);
    if (!atom->type || integer_max(atom->type) > USEFUL_RANGE)
        return NULL;
    return constant(q.is_upper ? integer_max(atom->type) : integer_min(atom->type));
}

static const Poly *scan_of(Query q, const Access *access) {
    return atom_poly(intern_atom((Atom){.kind = q.is_upper ? ATOM_SCAN_HIGH : ATOM_SCAN_LOW, .access = access}));
}

static const Poly *load_limit(Query q, const Atom *load) {
    const Access *sure = dominating_read(q.bounder->scannable, load, q.context, q.bounder->before);
    const Poly *limit = sure ? scan_of(q, sure) : NULL;
    FOR_EACH (access, q.bounder->scannable) {
        if (sure || access->value != load)
            continue;
        if (access->position >= q.bounder->before)
            return type_limit(q, load);
        limit = limit ? looser(q, limit, scan_of(q, access)) : scan_of(q, access);
    }
    return load->is_pointer ? NULL : tighter(q, limit, type_limit(q, load));
}

static const Poly *sources_limit(Query q, const Atom *atom) {
    const Poly *limit = NULL;
    FOR_EACH (source, atom->sources) {
        const Poly *side = wanted_side((Query){q.bounder, source.context, q.is_upper}, source.value);
        limit = source_at ? looser(q, limit, side) : side;
    }
    return limit;
}

/* What the sliced loop carries may come from any earlier slice, so only the first can go by its own passes. */
static const Poly *carried_limit(Query q, const Atom *atom) {
    const Poly *own = sources_limit(q, atom),
               *of_all = sources_limit((Query){&(Bounder){0}, q.context, q.is_upper}, atom);
    const Poly *first = atom_poly(intern_atom((Atom){.kind = ATOM_FIRST, .is_nonnegative = true}));
    return choice(scaled(first, -1), own, own ? or_missing(of_all) : NULL);
}

static const Poly *unknown_limit(Query q, const Atom *atom) {
    const Poly *limit = atom->var && atom->loop == q.bounder->sliced ? carried_limit(q, atom) : sources_limit(q, atom);
    const Poly *given = q.is_upper ? atom->b : atom->a;
    return given ? given : tighter(q, limit, type_limit(q, atom));
}

static const Poly *quotient_limit(Query q, const Atom *atom) {
    if (is_nonnegative(atom->b) && !atom->b->loop)
        return quotient(wanted_side(q, atom->a), atom->b);
    if (!atom->b->loop)
        return choice(atom->b, quotient(wanted_side(q, atom->a), atom->b),
                      or_missing(quotient(q.is_upper ? low(q, atom->a) : high(q, atom->a), atom->b)));
    const Poly *divisor = low(q, atom->b), *any = scaled(magnitude(q, atom->a), q.is_upper ? 1 : -1);
    return divisor ? choice(shifted(divisor, -1), looser(q, quotient(wanted_side(q, atom->a), divisor), constant(0)),
                            or_missing(any))
                   : any;
}

static bool may_run_away(const Poly *p) {
    FOR_EACH (term, p->terms)
        if (term_poly(term)->loop && (term.degree > 1 || term.atoms[0]->kind == ATOM_UNKNOWN))
            return true;
    return false;
}

/* A 64-bit sum has no ATOM_WRAP, since its upper bound fails if it wraps. The lower one must then fail too. */
static const Poly *dividend_limit(Query q, const Atom *atom) {
    if (q.is_upper || atom->type != integer_type(8, false) || !may_run_away(atom->a))
        return wanted_side(q, atom->a);
    return tighter(q, choice(high(q, atom->a), low(q, atom->a), missing()), constant(0));
}

static const Poly *floor_limit(Query q, const Atom *atom) {
    const Poly *side = dividend_limit(q, atom);
    if (atom->b->loop)
        return looser(q, side, constant(0));
    int64_t divisor = 0;
    side = floor_quotient(side, atom->b, NULL);
    if (!atom->type || !is_number(atom->b, &divisor))
        return side;
    uint64_t most =
        (atom->type == integer_type(8, false) ? UINT64_MAX : (uint64_t)integer_max(atom->type)) / (uint64_t)divisor;
    if (most > USEFUL_RANGE)
        return side;
    return tighter(q, side, constant(q.is_upper ? (int64_t)most : atom->type->is_signed ? -(int64_t)most - 1 : 0));
}

static const Poly *remainder_limit(Query q, const Atom *atom) {
    if (!q.is_upper && atom->is_nonnegative)
        return constant(0);
    const Poly *by_divisor = scaled(shifted(magnitude(q, atom->b), -1), q.is_upper ? 1 : -1);
    if (q.is_upper && by_divisor && !is_index_like(atom->a)) /* saves a scan */
        return by_divisor;
    return tighter(q, by_divisor, looser(q, wanted_side(q, atom->a), constant(0)));
}

static const Poly *wrap_limit(Query q, const Atom *atom) {
    const Poly *stays =
        all_of(at_least(low(q, atom->a), constant(integer_min(atom->type) + (integer_min(atom->type) == INT64_MIN))),
               at_least(constant(integer_max(atom->type)), high(q, atom->a)));
    const Poly *exact = choice(stays, wanted_side(q, atom->a), missing());
    return tighter(q, exact == missing() ? NULL : exact, type_limit(q, atom));
}

/* `limit`, provided that p is not negative. */
static const Poly *if_nonnegative(Query q, const Poly *p, const Poly *limit) {
    return is_nonnegative(p) ? limit : choice(low(q, p), limit, missing());
}

/* As an unsigned `~3` is. */
static bool is_wide_mask(const Poly *mask) {
    int64_t value = 0;
    return is_number(unwrapped(mask, 8), &value) && (value < 0 || value > USEFUL_RANGE);
}

static const Poly *and_limit(Query q, const Atom *atom) {
    if (is_number(atom->b, NULL) && constant_term(atom->b) < 0) /* it clears a few low bits */
        return q.is_upper ? high(q, atom->a) : plus(low(q, atom->a), shifted(atom->b, 1));
    const Poly *by_b = if_nonnegative(q, atom->b, q.is_upper ? high(q, atom->b) : constant(0));
    if (by_b && !atom->b->loop && !is_index_like(atom->a) && !is_wide_mask(atom->b)) /* saves a scan */
        return by_b;
    return tighter(q, by_b, if_nonnegative(q, atom->a, q.is_upper ? high(q, atom->a) : constant(0)));
}

static const Poly *or_limit(Query q, const Atom *atom) {
    const Poly *limit = constant(0);
    if (q.is_upper) {
        const Poly *a = high(q, atom->a), *b = high(q, atom->b), *top = greatest(a, b);
        limit = top ? least(plus(a, b), atom_poly(intern_atom((Atom){.kind = ATOM_FILL, .a = top}))) : NULL;
    }
    if (is_nonnegative(atom->a) && is_nonnegative(atom->b))
        return limit;
    /* Whatever a's sign, b moves it by no more than b. */
    const Poly *nearby = plus(wanted_side(q, atom->a), scaled(high(q, atom->b), q.is_upper                  ? 1
                                                                                : atom->kind == ATOM_BIT_OR ? 0
                                                                                                            : -1));
    return if_nonnegative(q, atom->b, tighter(q, if_nonnegative(q, atom->a, limit), nearby));
}

const Poly *own_limit(Bounder *bounder, const Context *context, const Atom *atom, bool is_upper) {
    Query q = {bounder, context, is_upper};
    switch (atom->kind) {
    case ATOM_COUNTER:
        if (atom->loop == bounder->sliced)
            return atom_poly(intern_atom((Atom){.kind = is_upper ? ATOM_LAST : ATOM_FIRST, .is_nonnegative = true}));
        if (bounder->sliced && atom->loop->slice_low)
            return is_upper ? atom->loop->slice_high : atom->loop->slice_low;
        return is_upper ? NULL : constant(0);
    case ATOM_LOAD: return load_limit(q, atom);
    case ATOM_UNKNOWN: return unknown_limit(q, atom);
    case ATOM_DIVIDE: return quotient_limit(q, atom);
    case ATOM_FLOOR: return floor_limit(q, atom);
    case ATOM_REMAINDER: return remainder_limit(q, atom);
    case ATOM_WRAP: return wrap_limit(q, atom);
    case ATOM_BIT_AND: return and_limit(q, atom);
    case ATOM_BIT_OR:
    case ATOM_BIT_XOR: return or_limit(q, atom);
    case ATOM_POWER: return is_upper ? power_of_two(high(q, atom->a)) : constant(1);
    default: return NULL;
    }
}
