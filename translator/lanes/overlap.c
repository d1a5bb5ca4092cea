/* The plan has proven nothing about the loops inside an iteration. Their passes may share a gang if, when the loop
 * starts, the addresses show that no pass touches what a nearby one stores. */
#include "lanes/candidate.h"
#include "lanes/prepare.h"

#include <stdlib.h>

enum { MOST_TESTS = 24, MOST_LANES_IN_FLIGHT = 64 };

typedef struct {
    const Expr *access;
    Place place; /* over the whole loop; anywhere, if that cannot be told beforehand */
} Sweep;

/* What the pass works out from its number alone. */
static Table formulas_of(const LaneLoop *l, VarList changed) {
    Table definitions = count_definitions(l->pass, (VarList){0}), formulas = {0};
    Block all = all_statements(l->pass);
    FOR_EACH (stmt, all) {
        if (!sets_variable(stmt) || !is_whole_number(stmt->target->type) || !is_harmless(stmt->value) ||
            definitions_of(&definitions, stmt->target->var) != 1)
            continue;
        const Expr *value = substitute_in_expr(&formulas, stmt->value);
        if (!mentions_any(value, changed) && all_subexpressions(value).count < MOST_LANES_IN_FLIGHT)
            map_set(&formulas, stmt->target->var, value);
    }
    return formulas;
}

static bool is_line(Place place) { return place.kind < PLACE_INDEXED; }

static const Expr *at_most(const Expr *a, const Expr *b) { return binary(OP_LESS_EQUAL, a, b); }

static const Expr *last_of(const LaneLoop *l, Place place) {
    return wrapping(OP_ADD, as_i64(place.first),
                    wrapping(OP_MULTIPLY, binary(OP_SUBTRACT, l->count, number(1)), place.stride));
}

static const Expr *end_of(const LaneLoop *l, Place place, bool is_upper) {
    const Expr *rises = binary(OP_GREATER_EQUAL, place.stride, number(0));
    return select_between(is_upper ? rises : unary(OP_NOT, rises), last_of(l, place), as_i64(place.first));
}

static const Expr *lies_before(const LaneLoop *l, Sweep a, Sweep b) {
    return at_most(wrapping(OP_ADD, end_of(l, a.place, true), number(a.access->type->size)), end_of(l, b.place, false));
}

static const Expr *is_between(const Expr *value, int64_t low, int64_t high) {
    const Type *type = integer_type(8, false);
    return at_most(convert(wrapping(OP_SUBTRACT, value, number(low)), type), integer_constant(type, high - low));
}

/* Two that move in step may also meet within a pass, or in passes that are far apart. */
static const Expr *are_apart(const LaneLoop *l, Sweep store, Sweep other) {
    if (!same_expr(store.place.stride, other.place.stride) ||
        other.access->type->size > llabs(store.place.stride->integer))
        return either(lies_before(l, store, other), lies_before(l, other, store));
    int64_t step = llabs(store.place.stride->integer), reach = step * (MOST_LANES_IN_FLIGHT + 1), from = 0, to = 0;
    bool is_known =
        same_expr(without_constant_offset(store.place.first, &from), without_constant_offset(other.place.first, &to));
    const Expr *distance =
        is_known ? number(to - from) : wrapping(OP_SUBTRACT, as_i64(other.place.first), as_i64(store.place.first));
    return either(
        is_between(distance, store.access->type->size - step, step - other.access->type->size),
        either(unary(OP_NOT, is_between(distance, -reach, reach)),
               is_known ? bool_constant(false) : either(lies_before(l, store, other), lies_before(l, other, store))));
}

static void add_test(ExprList *tests, const Expr *test) {
    FOR_EACH (each, *tests)
        if (test && same_expr(each, test))
            return;
    if (test && !is_constant(test, true))
        PUSH(*tests, test);
}

const Expr *overlap_test(const LaneLoop *l) {
    VarList changed = changed_variables(l->pass);
    Table formulas = formulas_of(l, changed);
    const Shapes *shapes = new_shapes(l->lane, number(0));
    ExprList accesses = accesses_in(l->pass, false), stores = accesses_in(l->pass, true), tests = {0};
    LIST(Sweep) sweeps = {0};
    FOR_EACH (access, accesses) {
        const Expr *formula = substitute_in_expr(&formulas, access);
        PUSH(sweeps, (Sweep){access, mentions_any(formula, changed) ? (Place){.kind = PLACE_ANYWHERE}
                                                                    : place_of(shapes, formula, l->count)});
    }
    FOR_EACH (store, sweeps) {
        if (!CONTAINS(stores, store.access))
            continue;
        if (!is_line(store.place) || store.place.stride->kind != EXPR_CONSTANT ||
            llabs(store.place.stride->integer) < store.access->type->size)
            return NULL;
        add_test(&tests, store.place.holds);
        FOR_EACH (other, sweeps) {
            if (other_at == store_at || are_kept_apart(l->v->nest, store.access, other.access))
                continue;
            if (!is_line(other.place) || tests.count > MOST_TESTS)
                return NULL;
            add_test(&tests, other.place.holds);
            add_test(&tests, are_apart(l, store, other));
        }
    }
    const Expr *all = bool_constant(true);
    FOR_EACH (test, tests)
        all = is_constant(test, false) ? test : both(all, test);
    return is_constant(all, false) ? NULL : all;
}
