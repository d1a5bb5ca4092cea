/* Lays out a group's shared variables. GLSL declares each as it is, unless a pointer or an atomic reaches it: those
 * come first, and make up one array of words. */
#include "ir/device.h"
#include "plan/grid.h"

enum { ALIGNMENT = 16, MOST_SIZED_AT_LAUNCH = KILN_RT_SHAPE_CONSTANTS - 5 };

static bool is_sized_at_launch(const Var *var) { return var->type->length == LENGTH_AT_LAUNCH; }

const SharedVariable *shared_variable(const Nest *nest, const Var *var) {
    for (int i = 0; i < nest->grid->shared.count; i++)
        if (nest->grid->shared.items[i].var == var)
            return &nest->grid->shared.items[i];
    return NULL;
}

/* Past any device's limit, the figure only has to stay too large. */
static const Expr *as_count(Assembly *a, const char *name, const Poly *count, bool is_specialised) {
    if (is_number(count, NULL))
        return integer_constant(int32_type(), constant_term(least(count, constant(INT32_MAX))));
    const Var *wide = add_formula(a->nest, name, least(count, constant(INT32_MAX)));
    const Expr *narrow = variable(new_temporary(name, int32_type(), a->nest->span));
    PUSH(a->nest->handover, assign(narrow, convert(variable(wide), int32_type())));
    return is_specialised ? hand_over_constant(a, narrow) : hand_over(a, narrow);
}

static const Poly *add_variable(Assembly *a, const Var *var, bool is_in_words, const Poly *begin) {
    const Poly *bytes = is_sized_at_launch(var) ? greatest(map_get(&a->c->run->shared_bytes, var), constant(1))
                                                : constant(var->type->size);
    SharedVariable shared = {var, as_count(a, format("%s_place", var->name), begin, false), NULL, is_in_words};
    if (is_sized_at_launch(var)) {
        const Poly *length = greatest(floor_quotient(bytes, constant(var->type->element->size), NULL), constant(1));
        shared.length = as_count(a, format("%s_length", var->name), length, !is_in_words);
    }
    PUSH(a->nest->grid->shared, shared);
    return plus(begin, scaled(floor_quotient(shifted(bytes, ALIGNMENT - 1), constant(ALIGNMENT), NULL), ALIGNMENT));
}

static bool has_wide_atomics(const Assembly *a) {
    FOR_EACH (access, a->c->run->accesses)
        if (access->expr->is_atomic && access->size == 8 && (!access->base || is_in_shared(access)))
            return true;
    return false;
}

void plan_shared(Assembly *a) {
    Grid *grid = a->nest->grid;
    VarList mentioned = mentioned_variables(a->c->subject.code), addressed = addressed_variables(a->c->subject.code);
    VarList declared_as_is = {0};
    const Poly *end = constant(0);
    int sized_at_launch = 0;
    FOR_EACH (var, mentioned) {
        if (var->storage != STORAGE_SHARED)
            continue;
        sized_at_launch += is_sized_at_launch(var);
        if (CONTAINS(addressed, var) || a->c->planner->plan->options.check ||
            (is_sized_at_launch(var) && sized_at_launch > MOST_SIZED_AT_LAUNCH))
            end = add_variable(a, var, true, end);
        else
            PUSH(declared_as_is, var);
    }
    grid->word_bytes = has_wide_atomics(a) ? 8 : 4;
    if (grid->shared.count)
        grid->words = as_count(a, "shared_words", floor_quotient(end, constant(grid->word_bytes), NULL), true);
    FOR_EACH (var, declared_as_is)
        end = add_variable(a, var, false, end);
    grid->shared_bytes = add_formula(a->nest, "shared_bytes", end);
    a->shared_bytes = as_count(a, "shared_bytes", end, false);
    a->shared_memory = variable(new_temporary("shared", pointer_type(), a->nest->span));
}

Block in_shared_memory(const Assembly *a, Block body, bool all) {
    Table places = {0};
    FOR_EACH (shared, a->nest->grid->shared)
        if (all || shared.is_in_words)
            map_set(&places, shared.var,
                    deref(offset(a->shared_memory, shared.place, 1), shared.var->type, ALIGNMENT, shared.var->name));
    return substitute(&places, body);
}
