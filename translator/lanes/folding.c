/* Sums, extremes and last values in lanes. Each lane folds its own passes, and the lanes are merged at the end, always
 * in the same order. */
#include "ir/liveness.h"
#include "lanes/candidate.h"

#include "plan/assembly.h"

typedef struct {
    const Expr *own, *other, *merged;
} Lanes;

static Lanes add_accumulator(Folding *f, const char *name, const Expr *start) {
    Accumulator a = {new_temporary(format("own_%s", name), start->type, start->span),
                     new_temporary(format("other_%s", name), start->type, start->span),
                     new_temporary(format("merged_%s", name), start->type, start->span)};
    PUSH(f->start.accumulators, a);
    PUSH(f->merge.accumulators, a);
    PUSH(f->start.body, assign(variable(a.own), start));
    return (Lanes){variable(a.own), variable(a.other), variable(a.merged)};
}

VarList accumulated_variables(const Gangs *gangs) {
    VarList variables = {0};
    FOR_EACH (accumulator, gangs->accumulators)
        PUSH(variables, accumulator.own);
    return variables;
}

static Lanes take_over(LaneLoop *l, const Var *var, const Expr *start) {
    Lanes lanes = add_accumulator(&l->folding, var->name, start);
    Table values = {0};
    map_set(&values, var, lanes.own);
    l->pass = substitute(&values, l->pass);
    return lanes;
}

static const Expr *combined(const Fold *fold, const Expr *a, const Expr *b) {
    if (fold->kind == FOLD_CALL) {
        const Type *type = fold->callee->result->type;
        return convert(call(fold->callee, EXPRS(convert(a, type), convert(b, type)), a->span), a->type);
    }
    if (fold->kind != FOLD_OPERATOR)
        return select_between(binary(fold->op, widened(b), widened(a)), b, a);
    if (fold->op == OP_AND || fold->op == OP_OR)
        return convert(binary(fold->op, convert(a, bool_type()), convert(b, bool_type())), a->type);
    return a->type->kind == TYPE_FLOAT ? binary(fold->op, a, b)
                                       : convert(wrapping(fold->op, widened(a), widened(b)), a->type);
}

/* The number of a lane's pass, from 1. */
static const Expr *this_pass(const LaneLoop *l) {
    return convert(binary(OP_ADD, variable(l->lane), number(1)), integer_type(4, false));
}

static void merge_if(Folding *f, const Expr *test, Lanes value, Lanes when) {
    test = named(&f->merge.body, "takes_other", test);
    PUSH(f->merge.body, assign(value.own, select_between(test, value.other, value.own)));
    PUSH(f->merge.body, assign(when.own, select_between(test, when.other, when.own)));
}

/* 0 and -0 are equal, and C keeps the one that it finds first. */
static void keep_the_first(LaneLoop *l, const Fold *fold, Lanes value) {
    Lanes when = add_accumulator(&l->folding, "pass", zero_of(integer_type(4, false)));
    Block pass = {0};
    const Expr *before = define_temporary(&pass, "before", value.own);
    append_block(&pass, l->pass);
    PUSH(pass, assign(when.own, select_between(binary(fold->op, value.own, before), this_pass(l), when.own)));
    l->pass = pass;
    const Expr *is_earlier = both(binary(OP_EQUAL, value.other, value.own), binary(OP_LESS, when.other, when.own));
    merge_if(&l->folding, either(binary(fold->op, value.other, value.own), is_earlier), value, when);
}

typedef struct {
    const Var *var;
    const Stmt *then;
} Follower;

static void follow(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Follower *follower = context;
    PUSH(*out, stmt);
    if (sets_variable(stmt) && stmt->target->var == follower->var)
        PUSH(*out, follower->then);
}

static void after_each_assignment(LaneLoop *l, const Expr *target, const Stmt *then) {
    l->pass = rewrite_block(&(Rewriter){&(Follower){target->var, then}, NULL, follow}, l->pass);
}

/* As in `m = m > x ? m : x`. The order matters only once a lane has held a NaN or -0. */
static void watch_for_oddities(LaneLoop *l, Lanes value) {
    Lanes odd = add_accumulator(&l->folding, "is_odd", zero_of(int32_type()));
    const Type *bits = integer_type(value.own->type->size, true);
    const Expr *is_odd = either(binary(OP_NOT_EQUAL, value.own, value.own),
                                binary(OP_EQUAL, bitcast(value.own, bits), integer_constant(bits, integer_min(bits))));
    const Stmt *note = assign(odd.own, binary(OP_BIT_OR, odd.own, convert(is_odd, int32_type())));
    after_each_assignment(l, value.own, note);
    PUSH(l->folding.start.body, note);
    PUSH(l->folding.merge.body, assign(odd.own, binary(OP_BIT_OR, odd.own, odd.other)));
    l->folding.is_right = both(l->folding.is_right, binary(OP_EQUAL, odd.merged, zero_of(int32_type())));
}

static const char *add_extreme(LaneLoop *l, const Fold *fold) {
    const Expr *var = variable(fold->var);
    bool is_float = fold->kind != FOLD_CALL && var->type->kind == TYPE_FLOAT;
    bool is_strict = fold->kind == FOLD_TAKE && (fold->op == OP_LESS || fold->op == OP_GREATER);
    if (is_float && !is_strict && has_store(l->pass))
        return format("what a NaN or -0 does to '%s' depends on the order; fmin and fmax would not", fold->var->name);
    Lanes value = take_over(l, fold->var, var);
    if (is_float && is_strict)
        keep_the_first(l, fold, value);
    else
        PUSH(l->folding.merge.body, assign(value.own, combined(fold, value.own, value.other)));
    if (is_float && !is_strict)
        watch_for_oddities(l, value);
    PUSH(l->folding.finish, assign(var, value.merged));
    return NULL;
}

static const char *add_sum(LaneLoop *l, const Fold *fold) {
    const Expr *var = variable(fold->var);
    if (var->type->kind == TYPE_FLOAT && l->v->planner->plan->options.ordered_sums)
        return format("--ordered-sums keeps '%s' in C's order", fold->var->name);
    /* Only for a parallel loop has the plan seen to what `found ||` skips. */
    if ((fold->op == OP_AND || fold->op == OP_OR) && !l->loop->is_independent)
        return format("'%s' may be settled before the last pass", fold->var->name);
    Lanes value = take_over(l, fold->var, identity_of(fold->op, var->type));
    PUSH(l->folding.merge.body, assign(value.own, combined(fold, value.own, value.other)));
    PUSH(l->folding.finish, assign(var, combined(fold, var, value.merged)));
    return NULL;
}

/* `x = test ? y : x` does not read x as an `if`. */
static void unselect(void *var, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Expr *value = sets_variable(stmt) && stmt->target->var == var ? stmt->value : NULL;
    for (int kept = 1; kept <= 2 && value && value->kind == EXPR_SELECT; kept++)
        if (same_expr(operand(value, kept), stmt->target)) {
            const Expr *test = kept == 2 ? operand(value, 0) : unary(OP_NOT, operand(value, 0));
            PUSH(*out, only_if(test, block_of(assign(stmt->target, operand(value, 3 - kept)))));
            return;
        }
    PUSH(*out, stmt);
}

static bool add_last_value(LaneLoop *l, const Var *var) {
    Block pass = rewrite_block(&(Rewriter){(void *)var, NULL, unselect}, l->pass);
    if (is_live_before(pass, var, false))
        return false;
    l->pass = pass;
    Lanes value = take_over(l, var, variable(var));
    Lanes when = add_accumulator(&l->folding, "pass", zero_of(integer_type(4, false)));
    after_each_assignment(l, value.own, assign(when.own, this_pass(l)));
    merge_if(&l->folding, binary(OP_GREATER, when.other, when.own), value, when);
    PUSH(l->folding.finish, assign(variable(var), value.merged));
    return true;
}

const char *fold_in_lanes(LaneLoop *l, VarList carried) {
    Block original = l->pass;
    l->folding.is_right = bool_constant(true);
    l->folding.merge.is_merge = true;
    FOR_EACH (var, carried) {
        const char *refusal = format("each pass needs '%s' from the one before", var->name);
        if (is_aggregate(var->type) || var->type == bool_type())
            return refusal;
        Fold fold = find_fold(original, var, carried);
        if (add_last_value(l, var))
            continue;
        if (fold.kind == FOLD_NONE || fold.is_scan || var->type == pointer_type())
            return refusal;
        refusal = fold.kind == FOLD_OPERATOR ? add_sum(l, &fold) : add_extreme(l, &fold);
        if (refusal)
            return refusal;
        l->folding.registers += var->type->kind == TYPE_FLOAT ? (int)var->type->size / 4 : 0;
    }
    return NULL;
}
