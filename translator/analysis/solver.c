#include "analysis/solver.h"

#include "analysis/algebra.h"

#include <isl/ctx.h>
#include <isl/options.h>
#include <isl/set.h>

enum { MOST_PRODUCTS = 2, MOST_OPERATIONS = 60000 };

static isl_ctx *isl;

static int side_for(const Question *q, int side, const Poly *p) {
    return p->loop && p->loop->depth > q->shared_depth ? side : 0;
}

static const char *variable_for(Question *q, int side, const Poly *monomial) {
    side = side_for(q, side, monomial);
    const char **name = (const char **)table_slot(&q->names, (uintptr_t[]){(uintptr_t)monomial, (uintptr_t)side},
                                                  2 * sizeof(uintptr_t));
    if (!*name) {
        *name = format("%c%d", "vw"[side], q -> variables[side].count);
        PUSH(q->variables[side], *name);
        if (!sole_atom(monomial) && monomial->loop)
            ADD_ONCE(q->products, monomial);
        q->is_inexact[side] |= !sole_atom(monomial);
    }
    return *name;
}

const char *poly_text(Question *q, int side, const Poly *p) {
    Text text = {0};
    text_add(&text, format("%ld", constant_term(p)));
    FOR_EACH (term, p->terms) {
        int64_t coefficient = term.coefficient;
        term.coefficient = 1;
        if (term.degree)
            text_add(&text, format(" + %ld*%s", coefficient, variable_for(q, side, term_poly(term))));
    }
    return format("(%s)", text_string(&text));
}

static bool may_branch(Question *q, int side) {
    bool may = q->disjunctions[side]++ < MOST_DISJUNCTIONS;
    q->is_inexact[side] |= !may;
    return may;
}

static const char *condition_text(Question *q, int side, const Poly *condition) {
    const Atom *both = atom_of_kind(condition, ATOM_ALL), *either = atom_of_kind(condition, ATOM_ANY);
    if (!condition || (either && !may_branch(q, side))) {
        q->is_inexact[side] = true;
        return "true";
    }
    const Atom *pair = both ? both : either;
    if (!pair)
        return format("%s >= 0", poly_text(q, side, condition));
    const char *first = condition_text(q, side, pair->a);
    return format("(%s %s %s)", first, both ? "and" : "or", condition_text(q, side, pair->b));
}

void require(Question *q, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    PUSH(q->constraints, format_list(pattern, arguments));
    va_end(arguments);
}

static bool is_about_data(const Poly *condition) {
    AtomList atoms = atoms_of(condition, true);
    FOR_EACH (atom, atoms)
        if (atom->loop && atom->type && (atom->kind == ATOM_LOAD || atom->kind == ATOM_UNKNOWN))
            return true;
    return false;
}

/* All that matters of `c == ',' || c == ';'` is that it holds in one place when it holds in another, so it is a
 * variable of its own. That keeps the disjunctions for what needs them. */
static const char *guard_text(Question *q, int side, const Poly *guard) {
    if (!is_about_data(guard)) {
        define_atoms(q, side, guard);
        return condition_text(q, side, guard);
    }
    q->is_inexact[side_for(q, side, guard)] = true;
    if (atom_of_kind(guard, ATOM_ANY))
        return format("%s < 0", poly_text(q, side, negation(guard)));
    const char *text = format("%s >= 0", poly_text(q, side, guard));
    const Atom *both = q->is_about_cover ? NULL : atom_of_kind(guard, ATOM_ALL);
    if (both)
        text = format("%s and %s", text, guard_text(q, side, both->a));
    return both ? format("(%s and %s)", text, guard_text(q, side, both->b)) : text;
}

static void define_choice(Question *q, int side, Atom *atom) {
    if (!may_branch(q, side))
        return;
    const char *self = poly_text(q, side, atom_poly(atom)), *then = poly_text(q, side, atom->a),
               *otherwise = poly_text(q, side, atom->b);
    const char *holds = guard_text(q, side, atom->c), *fails = guard_text(q, side, negation(atom->c));
    require(q, "((%s and %s = %s) or (%s and %s = %s))", holds, self, then, fails, self, otherwise);
    define_atoms(q, side, atom->a);
    define_atoms(q, side, atom->b);
}

static const Poly *between(const Poly *low, const Poly *p, const Poly *high) {
    return all_of(at_least(p, low), at_least(high, p));
}

static const Poly *is_left_over(const Poly *rest, const Poly *a, const Poly *size) {
    const Poly *zero = constant(0);
    const Poly *upwards = between(zero, rest, shifted(size, -1)),
               *downwards = between(minus(constant(1), size), rest, zero);
    return is_nonnegative(a) ? upwards : any_of(all_of(a, upwards), all_of(negation(a), downwards));
}

/* That `rest` is what C's division of a by b leaves. It is true of division by zero, which may be in a branch not
 * taken. */
static const Poly *is_remainder(const Poly *rest, const Poly *a, const Poly *b) {
    if (is_number(b, NULL) && b != constant(0))
        return is_left_over(rest, a, greatest(b, scaled(b, -1)));
    return any_of(is_left_over(rest, a, b), any_of(equal_to(b, constant(0)), is_left_over(rest, a, scaled(b, -1))));
}

static const Poly *division_definition(const Atom *atom) {
    const Poly *whole = quotient(atom->a, atom->b), *rest = modulo(atom->a, atom->b);
    const Poly *adds_up = equal_to(atom->a, plus(times(whole, atom->b), rest));
    return all_of(adds_up, is_remainder(rest, atom->a, atom->b));
}

static const Poly *growth_definition(const Atom *atom) {
    FOR_EACH (growth, atom->loop->growths)
        if (sole_atom(growth.sofar) == atom)
            return at_least(growth.total, plus(growth.sofar, growth.growth));
    return NULL;
}

/* Null if the atom is not a function of its operands that isl can follow. */
static const Poly *definition_of(Atom *atom) {
    const Poly *self = atom_poly(atom), *a = atom->a, *b = atom->b;
    switch (atom->kind) {
    case ATOM_COUNTER: return truth(true);
    case ATOM_DIVIDE:
    case ATOM_REMAINDER: return division_definition(atom);
    case ATOM_FLOOR:
        return any_of(between(times(self, b), a, shifted(times(shifted(self, 1), b), -1)), at_least(constant(0), b));
    case ATOM_MIN:
        return all_of(all_of(at_least(a, self), at_least(b, self)), any_of(at_least(self, a), at_least(self, b)));
    case ATOM_MAX:
        return all_of(all_of(at_least(self, a), at_least(self, b)), any_of(at_least(a, self), at_least(b, self)));
    default: return NULL;
    }
}

static void define_atom(Question *q, int side, Atom *atom) {
    side = side_for(q, side, atom_poly(atom));
    void **defined = table_slot(&q->defined, (int[]){atom->id, side}, 2 * sizeof(int));
    if (*defined)
        return;
    *defined = atom;
    if (atom->kind == ATOM_ALL || atom->kind == ATOM_ANY) {
        define_atoms(q, side, atom->a);
        define_atoms(q, side, atom->b);
        return;
    }
    if (atom->is_nonnegative)
        require(q, "%s >= %d", poly_text(q, side, atom_poly(atom)), atom->kind == ATOM_POWER);
    if (atom->kind == ATOM_SELECT) {
        define_choice(q, side, atom);
        return;
    }
    const Poly *definition = definition_of(atom);
    q->is_inexact[side] |= !definition;
    if (atom->kind == ATOM_UNKNOWN)
        definition = growth_definition(atom);
    if (atom->kind == ATOM_BIT_AND && is_nonnegative(atom->b))
        definition = at_least(atom->b, atom_poly(atom));
    /* A quotient and its remainder have the same one. */
    defined = table_slot(&q->defined, (uintptr_t[]){(uintptr_t)definition, (uintptr_t)side}, 2 * sizeof(uintptr_t));
    if (definition && !*defined) {
        *defined = atom;
        require(q, "%s", condition_text(q, side, definition));
        define_atoms(q, side, definition);
    }
}

void define_atoms(Question *q, int side, const Poly *p) {
    AtomList atoms = atoms_of(p, false);
    FOR_EACH (atom, atoms)
        define_atom(q, side, atom);
}

void require_context(Question *q, int side, const Context *context, const Context *known) {
    if (!context || (known && encloses(context, known)))
        return;
    require_context(q, side, context->parent, known);
    define_atoms(q, side, context->loop->counter);
    if (context->guard)
        require(q, "%s", guard_text(q, side, context->guard));
    if (context->is_loop_test)
        define_atoms(q, side, context->guard);
}

/* isl does not know that n * x = n * y where x = y. */
static void relate_products(Question *q) {
    PolyList products = q->products;
    int related = 0;
    FOR_EACH (product, products) {
        const Poly *factor = NULL, *rest = NULL, *atom = atom_poly(latest_atom(product));
        split_by_atom(product, sole_atom(atom), &factor, &rest);
        if (side_for(q, 1, product) && !side_for(q, 1, factor) && sole_atom(atom)->kind != ATOM_COUNTER &&
            related++ < MOST_PRODUCTS)
            require(q, "(%s != %s or %s = %s)", poly_text(q, 0, atom), poly_text(q, 1, atom), poly_text(q, 0, product),
                    poly_text(q, 1, product));
    }
}

static const char *conjunction(StringList constraints, int from) {
    StringList some = {constraints.items + from, constraints.count - from, 0};
    return some.count ? join(some, " and ") : "true";
}

static isl_set *read_set(StringList variables, const char *constraints) {
    if (!isl) {
        isl = isl_ctx_alloc();
        isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
        isl_ctx_set_max_operations(isl, MOST_OPERATIONS);
    }
    isl_ctx_reset_operations(isl);
    isl_ctx_reset_error(isl);
    return isl_set_read_from_str(isl, format("{ [%s] : %s }", join(variables, ", "), constraints));
}

static bool is_empty(isl_set *set) {
    bool empty = isl_set_is_empty(set) == isl_bool_true;
    isl_set_free(set);
    return empty;
}

bool is_satisfiable(Question *q) {
    static Table answers;
    if (q->variables[1].count)
        relate_products(q);
    StringList variables = {0};
    for (int side = 0; side < 2; side++)
        FOR_EACH (name, q->variables[side])
            PUSH(variables, name);
    const char *constraints = conjunction(q->constraints, 0);
    bool **answer = (bool **)string_slot(&answers, constraints);
    if (!*answer)
        *answer = NEW(bool, !is_empty(read_set(variables, constraints)));
    return **answer;
}

const char *take_alternative(Question *q, int mark) {
    const char *text = conjunction(q->constraints, mark);
    if (q->variables[1].count)
        text = format("exists (%s : %s)", join(q->variables[1], ", "), text);
    q->constraints.count = mark;
    return q->is_inexact[1] ? NULL : text;
}

bool is_covered(Question *q, StringList alternatives) {
    isl_set *uncovered = read_set(q->variables[0], conjunction(q->constraints, 0));
    FOR_EACH (alternative, alternatives)
        uncovered = isl_set_subtract(uncovered, read_set(q->variables[0], alternative));
    return is_empty(uncovered);
}

bool may_hold(const Context *context, const Poly *condition) {
    Question q = {0};
    require(&q, "%s", condition_text(&q, 0, condition));
    define_atoms(&q, 0, condition);
    require_context(&q, 0, context, NULL);
    return is_satisfiable(&q);
}

void close_solver(void) {
    if (isl)
        isl_ctx_free(isl);
    isl = NULL;
}
