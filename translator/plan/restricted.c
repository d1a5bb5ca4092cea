/* What `restrict` promises of two accesses. It says nothing of a pointer that was made from the restricted one. */
#include "plan/planner.h"

static bool is_only_followed(const Var *pointer, Block body) {
    int other_uses = 0;
    ExprList all = all_expressions(body);
    FOR_EACH (expr, all) {
        other_uses += expr->kind == EXPR_VARIABLE && expr->var == pointer;
        const Expr *root = expr->kind == EXPR_DEREF ? root_pointer(operand(expr, 0)) : NULL;
        other_uses -= root && root->kind == EXPR_VARIABLE && root->var == pointer;
        if (expr->kind == EXPR_ADDRESS && mentions(expr, pointer))
            return false;
    }
    return other_uses == 0;
}

static bool has_own_origin(const Access *access, const Function *function) {
    const Var *var = access->base ? access->base->var : NULL;
    VarList changed = changed_variables(function->body), addressed = addressed_variables(function->body);
    return var && (var->object || var->is_restrict ||
                   (CONTAINS(function->parameters, var) && !CONTAINS(changed, var) && !CONTAINS(addressed, var)));
}

static bool excludes(const Access *restricted, const Access *other, const Function *function) {
    if (!is_restricted(restricted) || (other->base && other->base->var == restricted->base->var))
        return false;
    return has_own_origin(other, function) || is_only_followed(restricted->base->var, function->body);
}

bool are_promised_apart(const Planner *p, const Access *a, const Access *b) {
    const Function *function = p->function->source->function;
    return excludes(a, b, function) || excludes(b, a, function);
}
