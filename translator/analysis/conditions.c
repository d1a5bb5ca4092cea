/* Conditions in a symbolic run, and the assumptions that let unsigned indexes be read as plain integers. */
#include "analysis/bounds.h"
#include "analysis/machine.h"
#include "analysis/solver.h"

#include <limits.h>

static bool assume_by_scanning(Machine *m, const Context *context, const Poly *condition, AccessList scannable) {
    PolyList conjuncts = {0};
    add_conjuncts(&conjuncts, condition);
    int before = m->run->assumptions.count;
    FOR_EACH (conjunct, conjuncts) {
        const Poly *lowest = lower_bound(&(Bounder){.scannable = scannable, .before = INT_MAX}, context, conjunct);
        if (!lowest || (is_number(lowest, NULL) ? constant_term(lowest) < 0
                                                : m->subject->blurred.count && !is_nonnegative(lowest))) {
            m->run->assumptions.count = before;
            return false;
        }
        if (!is_nonnegative(lowest))
            PUSH(m->run->assumptions, (Source){conjunct, context});
    }
    return condition != NULL;
}

bool assume(Machine *m, const Context *context, const Poly *condition) {
    return assume_by_scanning(m, context, condition, m->run->accesses);
}

/* One of 2^63 or more, which the host's signed arithmetic cannot hold. */
static bool has_huge_constant(const Poly *p) {
    AtomList atoms = atoms_of(p, true);
    FOR_EACH (atom, atoms)
        if (atom->kind == ATOM_WRAP && atom->type->size == 8 && is_number(atom->a, NULL))
            return true;
    return false;
}

/* Data that is only compared is often meant to wrap, and a wrong guess would cost the loop its parallelism. */
static bool assume_no_wrap(Machine *m, const Poly *fits, bool is_address) {
    if (!is_address && has_huge_constant(fits))
        return false;
    return assume_by_scanning(m, m->context, fits, is_address || m->test ? m->run->accesses : (AccessList){0});
}

const Poly *fits_type(const Poly *p, const Type *type) {
    if (type->size == 8) /* the host's checked arithmetic sees to the rest */
        return type->is_signed ? truth(true) : at_least(p, constant(0));
    return all_of(at_least(p, constant(integer_min(type))), at_least(constant(integer_max(type)), p));
}

/* Arithmetic on values from the host alone may be a hash that is meant to wrap. */
static bool is_plain_index(const Atom *wrap) {
    return wrap->type->size >= 4 && is_index_like(wrap->a) &&
           (wrap->a->loop || sole_atom(shifted(wrap->a, -constant_term(wrap->a))));
}

static const Poly *replace_atom(const Poly *p, const Atom *atom, const Poly *value) {
    const Poly *coefficient = NULL, *rest = NULL;
    split_by_atom(p, atom, &coefficient, &rest);
    const Poly *replaced = plus(times(coefficient, value), rest);
    return replaced ? replaced : p;
}

static bool may_be_negative(const Machine *m, const Atom *wrap) {
    return !wrap->type->is_signed && !is_nonnegative(wrap->a) && may_hold(m->context, negation(wrap->a));
}

const Poly *without_wraps(Machine *m, const Poly *p, bool is_address) {
    AtomList atoms = atoms_of(p, false);
    FOR_EACH (atom, atoms) {
        if (atom->kind != ATOM_WRAP)
            continue;
        bool is_likely = is_address ? atom->type->size >= 4 && is_index_like(atom->a)
                                    : is_plain_index(atom) && !may_be_negative(m, atom);
        if (is_likely && assume_no_wrap(m, fits_type(atom->a, atom->type), is_address)) {
            p = replace_atom(p, atom, atom->a);
            add_atoms(&atoms, atom->a, false);
        }
    }
    return p;
}

static const Poly *as_in_test(TestReading *test, const Poly *p) {
    AtomList atoms = atoms_of(p, false);
    FOR_EACH (atom, atoms) {
        if (atom->kind != ATOM_WRAP)
            continue;
        const Poly *step = NULL, *rest = NULL;
        split_by_atom(atom->a, sole_atom(test->loop->counter), &step, &rest);
        bool is_counter = step != constant(0) && !varies_in(step, test->loop) && !varies_in(rest, test->loop);
        if (is_counter || is_plain_index(atom)) {
            ADD_ONCE(test->wraps, atom);
            p = replace_atom(p, atom, atom->a);
            add_atoms(&atoms, atom->a, false);
        }
    }
    return p;
}

static bool counts_down(const TestReading *test, const Poly *p) {
    const Poly *step = NULL, *rest = NULL;
    split_by_atom(p, sole_atom(test->loop->counter), &step, &rest);
    return is_number(step, NULL) && constant_term(step) < 0;
}

static const Poly *is_below(Machine *m, const Poly *a, const Poly *b) {
    const Atom *wrap = atom_of_kind(a, ATOM_WRAP);
    bool is_unsigned = wrap && !wrap->type->is_signed;
    if (m->test) {
        a = as_in_test(m->test, a);
        b = as_in_test(m->test, b);
        if (!is_unsigned || !counts_down(m->test, a))
            return at_least(shifted(b, -1), a);
        /* for (i = n - 1; i < n; i--), which stops when i wraps */
        m->test->ends_by_wrapping = true;
        m->test->extra = all_of(at_least(shifted(b, -1), a), at_least(constant(integer_max(wrap->type) / 2), b));
        return a;
    }
    a = without_wraps(m, a, false);
    b = without_wraps(m, b, false);
    /* (unsigned)x < width, which tests both ends at once */
    if (is_unsigned && sole_atom(a) == wrap && is_plain_index(wrap) && is_index_like(b) && b != constant(0)) {
        const Type *half = integer_type(wrap->type->size, true);
        if (assume_no_wrap(m, all_of(fits_type(wrap->a, half), fits_type(b, half)), false))
            return all_of(wrap->a, at_least(shifted(b, -1), wrap->a));
    }
    return at_least(shifted(b, -1), a);
}

static const Poly *is_same(Machine *m, const Poly *a, const Poly *b) {
    if (!m->test)
        return equal_to(without_wraps(m, a, false), without_wraps(m, b, false));
    const Atom *wrap = atom_of_kind(a, ATOM_WRAP);
    /* for (i = n - 1; i != -1; i--) */
    const Poly *all_ones = wrap && !wrap->type->is_signed ? wrapped(constant(-1), wrap->type) : NULL;
    if (b == all_ones && counts_down(m->test, wrap->a)) {
        m->test->ends_by_wrapping = true;
        return equal_to(as_in_test(m->test, a), constant(-1));
    }
    return equal_to(as_in_test(m->test, a), as_in_test(m->test, b));
}

static const Poly *compare(Machine *m, Op op, const Poly *a, const Poly *b) {
    if (!a || !b)
        return NULL;
    if (op == OP_EQUAL || op == OP_NOT_EQUAL)
        return op == OP_EQUAL ? is_same(m, a, b) : negation(is_same(m, a, b));
    bool is_swapped = op == OP_GREATER || op == OP_LESS_EQUAL;
    const Poly *below = is_below(m, is_swapped ? b : a, is_swapped ? a : b);
    return op == OP_LESS || op == OP_GREATER ? below : negation(below);
}

static const Poly *evaluate_logical(Machine *m, const Expr *expr) {
    const Context *outside = m->context;
    const Poly *left = evaluate_condition(m, operand(expr, 0));
    m->context = guarded(outside, expr->op == OP_AND ? left : negation(left));
    const Poly *right = evaluate_condition(m, operand(expr, 1));
    m->context = outside;
    return expr->op == OP_AND ? all_of(left, right) : any_of(left, right);
}

static const Poly *condition_or_null(Machine *m, const Expr *expr) {
    if (expr->kind == EXPR_UNARY)
        return negation(evaluate_condition(m, operand(expr, 0)));
    if (expr->kind == EXPR_BINARY && !is_comparison(expr->op))
        return evaluate_logical(m, expr);
    const Poly *first =
        evaluate_scalar(m, expr->kind == EXPR_BINARY || expr->kind == EXPR_CONVERT ? operand(expr, 0) : expr);
    if (expr->kind == EXPR_BINARY)
        return compare(m, expr->op, first, evaluate_scalar(m, operand(expr, 1)));
    return !first ? NULL : is_nonzero(m->test ? as_in_test(m->test, first) : without_wraps(m, first, false));
}

const Poly *evaluate_condition(Machine *m, const Expr *expr) {
    const Poly *condition = condition_or_null(m, expr);
    return condition && !is_too_deep(m, condition) ? condition : is_nonzero(unknown(m, bool_type()));
}
