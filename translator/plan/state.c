/* The state that a nest's folds share: how a thread starts it, and how two parts of the iterations combine. */
#include "passes/passes.h"
#include "plan/assembly.h"

#include <math.h>

/* The flag of a fold that cannot start from an identity. */
enum { UNTOUCHED, FOLDED, RESTARTED };

const Expr *identity_of(Op op, const Type *type) {
    if (type->kind == TYPE_FLOAT) /* -0, since 0 + -0 is 0 */
        return real_constant(type, op == OP_MULTIPLY ? 1 : -0.0);
    return integer_constant(type, op == OP_MULTIPLY || op == OP_AND ? 1 : op == OP_BIT_AND ? -1 : 0);
}

static const Expr *fold_identity(const Fold *fold) {
    const Type *type = fold->var->type;
    bool seeks_least = fold->op == OP_LESS || fold->op == OP_LESS_EQUAL;
    switch (fold->kind) {
    case FOLD_OPERATOR: return identity_of(fold->op, type);
    case FOLD_CALL: return real_constant(type, NAN);
    case FOLD_TAKE:
    case FOLD_KEEP:
        if (type->kind == TYPE_FLOAT)
            return real_constant(type, seeks_least ? INFINITY : -INFINITY);
        return integer_constant(type, !seeks_least ? integer_min(type) : type->is_signed ? integer_max(type) : -1);
    case FOLD_NONE:
    case FOLD_LAST: break;
    }
    return zero_of(type);
}

static const Expr *combine_by_operator(Op op, const Expr *a, const Expr *b) {
    const Type *type = a->type;
    if (type == pointer_type())
        return offset(a, convert(b, int64_type()), 1);
    if (op == OP_AND || op == OP_OR)
        return convert(binary(op, convert(a, bool_type()), convert(b, bool_type())), type);
    /* A part's sum may overflow where the whole does not. */
    const Type *wide = type->kind == TYPE_FLOAT ? type : integer_type(type->size == 8 ? 8 : 4, false);
    return convert(binary(op, convert(a, wide), convert(b, wide)), type);
}

const Expr *combine_values(const Fold *fold, const Expr *a, const Expr *b) {
    switch (fold->kind) {
    case FOLD_OPERATOR: return combine_by_operator(fold->op, a, b);
    case FOLD_CALL: {
        const Type *type = fold->callee->result->type;
        return convert(call(fold->callee, EXPRS(convert(a, type), convert(b, type)), a->span), a->type);
    }
    case FOLD_TAKE: return select_between(binary(fold->op, widened(b), widened(a)), b, a);
    case FOLD_KEEP: return select_between(binary(fold->op, a, b), a, b);
    case FOLD_NONE:
    case FOLD_LAST: break;
    }
    return b;
}

static const Expr *flag_is(const Expr *flag, int value) {
    return binary(OP_EQUAL, flag, integer_constant(int32_type(), value));
}

static const Expr *stronger_flag(const Expr *a, const Expr *b) {
    return select_between(binary(OP_GREATER, b, a), b, a);
}

static bool belongs_to(const StateSlot *slot, bool is_survey) { return slot->fold->is_scan == is_survey; }

static Function *new_function(const Assembly *a, const char *name) {
    return NEW(Function, .name = name, .span = a->nest->span, .is_normal = true,
               .result = a->nest->state ? new_temporary("next", a->nest->state, a->nest->span) : NULL);
}

static const Expr *add_parameter(Function *function, const char *name, const Type *type) {
    PUSH(function->parameters, new_temporary(name, type, function->span));
    return variable(LAST(function->parameters));
}

static Function *make_combine(const Assembly *a, bool is_survey) {
    Function *function = new_function(a, is_survey ? "combine_scans" : "combine");
    const Expr *earlier = add_parameter(function, "earlier", a->nest->state),
               *later = add_parameter(function, "later", a->nest->state);
    const Expr *next = variable(function->result);
    PUSH(function->body, assign(next, earlier));
    FOR_EACH (slot, a->slots) {
        if (!belongs_to(&slot, is_survey))
            continue;
        const Expr *first = member(earlier, slot.field), *second = member(later, slot.field);
        const Expr *value = combine_values(slot.fold, first, second);
        if (slot.flag >= 0) {
            const Expr *flag = member(later, slot.flag);
            if (slot.fold->kind == FOLD_KEEP)
                value = select_between(flag_is(flag, RESTARTED), second, value);
            value = select_between(flag_is(flag, UNTOUCHED), first, value);
            PUSH(function->body, assign(member(next, slot.flag), stronger_flag(member(earlier, slot.flag), flag)));
        }
        PUSH(function->body, assign(member(next, slot.field), value));
    }
    return function->body.count > 1 ? function : NULL;
}

static Function *make_start(const Assembly *a, bool follows_survey) {
    Function *function = new_function(a, "start");
    const Expr *prefix = follows_survey ? add_parameter(function, "prefix", a->nest->state) : NULL;
    ExprList parts = {0};
    FOR_EACH (slot, a->slots) {
        PUSH(parts, prefix && slot.fold->is_scan ? member(prefix, slot.field) : fold_identity(slot.fold));
        if (slot.flag >= 0)
            PUSH(parts, integer_constant(int32_type(), UNTOUCHED));
    }
    PUSH(function->body, assign(variable(function->result), compose(a->nest->state, parts)));
    return function;
}

static const Var *running_variable(const StateSlot *slot) { return slot->last_var ? slot->last_var : slot->fold->var; }

Function *with_state(const Assembly *a, Block body, bool is_survey) {
    Function *iteration = new_function(a, a->length ? "stretch" : "iteration");
    const Expr *state = a->nest->state ? add_parameter(iteration, "state", a->nest->state) : NULL;
    FOR_EACH (counter, a->counters)
        PUSH(iteration->parameters, counter);
    if (a->length)
        PUSH(iteration->parameters, a->length);
    Block after = state ? block_of(assign(variable(iteration->result), state)) : (Block){0};
    FOR_EACH (slot, a->slots) {
        const Var *variables[] = {running_variable(&slot), slot.flag_var};
        for (int i = 0; i < 2 && variables[i] && (!is_survey || slot.fold->is_scan); i++) {
            PUSH(iteration->body, declare(variables[i]));
            PUSH(iteration->body, assign(variable(variables[i]), member(state, slot.field + i)));
            PUSH(after, assign(member(variable(iteration->result), slot.field + i), variable(variables[i])));
        }
    }
    append_block(&iteration->body, body);
    append_block(&iteration->body, after);
    VarList wanted = {0};
    if (state)
        PUSH(wanted, iteration->result);
    iteration->body = remove_dead_code(iteration->body, wanted, !is_survey);
    return iteration;
}

void add_with_flags(const Assembly *a, const Stmt *stmt, const Stmt *original, Block *out) {
    const Expr *folded = integer_constant(int32_type(), FOLDED), *restarted = integer_constant(int32_type(), RESTARTED);
    FOR_EACH (slot, a->slots)
        FOR_EACH (site, slot.fold->sites) {
            if (site.stmt != original || !slot.flag_var)
                continue;
            const Expr *x = site.operand ? rewrite_expr(&(Rewriter){(void *)a, placed, NULL}, site.operand) : NULL;
            const Expr *flag = x ? select_between(binary(OP_NOT_EQUAL, x, x), restarted, folded) : folded;
            PUSH(*out, assign(variable(slot.flag_var), stronger_flag(variable(slot.flag_var), flag)));
        }
    PUSH(*out, stmt);
    FOR_EACH (slot, a->slots) {
        if (!slot.last_var || stmt->kind != STMT_ASSIGN || root_variable(stmt->target) != slot.fold->var)
            continue;
        PUSH(*out, assign(variable(slot.last_var), variable(slot.fold->var)));
        PUSH(*out, assign(variable(slot.flag_var), folded));
    }
}

static bool is_commutative(const Fold *fold) {
    /* Which of 0 and -0 a float minimum keeps depends on the order. */
    return !fold->is_scan && (fold->kind == FOLD_OPERATOR || fold->kind == FOLD_CALL ||
                              (fold->kind == FOLD_TAKE && fold->var->type->kind != TYPE_FLOAT));
}

static void lay_out_state(Assembly *a) {
    FieldList fields = {0};
    for (const Fold *fold = a->c->folds.items; fold < a->c->folds.items + a->c->folds.count; fold++) {
        const Var *var = fold->var;
        StateSlot slot = {.fold = fold, .field = fields.count, .flag = -1};
        PUSH(fields, (Field){var->name, var->type, 0});
        if (fold->kind == FOLD_LAST)
            slot.last_var = new_temporary(format("%s_last", var->name), var->type, var->span);
        if (fold->kind == FOLD_LAST || fold->kind == FOLD_KEEP ||
            (fold->sites.count && (fold->op == OP_AND || fold->op == OP_OR))) {
            slot.flag = fields.count;
            slot.flag_var = new_temporary(format("%s_flag", var->name), int32_type(), var->span);
            PUSH(fields, (Field){slot.flag_var->name, int32_type(), 0});
        }
        a->nest->keeps_order |= !is_commutative(fold);
        PUSH(a->slots, slot);
    }
    a->nest->state = laid_out_record_type("State", fields);
}

static const Var *start_result(const Assembly *a, const char *name, bool is_survey) {
    ExprList parts = {0};
    FOR_EACH (slot, a->slots) {
        PUSH(parts,
             belongs_to(&slot, is_survey) && !slot.last_var ? variable(slot.fold->var) : fold_identity(slot.fold));
        if (slot.flag >= 0)
            PUSH(parts, integer_constant(int32_type(), UNTOUCHED));
    }
    const Var *result = new_temporary(name, a->nest->state, a->nest->span);
    PUSH(a->nest->handover, assign(variable(result), compose(a->nest->state, parts)));
    return result;
}

static void define_totals(const Assembly *a) {
    const Loop *loop = a->c->run->root->children.items[0];
    FOR_EACH (growth, loop->growths)
        FOR_EACH (slot, a->slots) {
            if (slot.fold->var != growth.var || !atom_of_kind(growth.total, ATOM_TOTAL))
                continue;
            const Expr *end = convert(member(variable(a->nest->survey->result), slot.field), int64_type());
            const Expr *total = binary(OP_SUBTRACT, end, convert(variable(growth.var), int64_type()));
            map_set(&a->nest->footprint.atom_values, sole_atom(growth.total),
                    binary(OP_DIVIDE, total, integer_constant(int64_type(), growth.unit)));
        }
}

void plan_state(Assembly *a) {
    if (!a->c->folds.count)
        return;
    lay_out_state(a);
    bool has_scans = scanned_variables(a->c).count;
    a->nest->kernel = (Kernel){.start = make_start(a, has_scans),
                               .combine = make_combine(a, false),
                               .result = start_result(a, "folded", false)};
    if (has_scans) {
        a->nest->survey = NEW(Kernel, .start = make_start(a, false), .combine = make_combine(a, true),
                              .result = start_result(a, "scanned", true));
        define_totals(a);
    }
}

void add_state_results(Assembly *a) {
    Nest *nest = a->nest;
    VarList set_before = changed_variables(a->c->subject.prologue);
    FOR_EACH (slot, a->slots) {
        const Var *var = slot.fold->var;
        const Expr *result = variable(slot.fold->is_scan ? nest->survey->result : nest->kernel.result);
        const Stmt *take = assign(variable(var), member(result, slot.field));
        if (!slot.last_var) {
            PUSH(nest->epilogue, take);
        } else if (CONTAINS(set_before, var)) {
            PUSH(nest->epilogue, if_else(flag_is(member(result, slot.flag), FOLDED), block_of(take), (Block){0}));
        } else { /* it may hold nothing yet, so the host must not read it */
            PUSH(nest->epilogue, take);
            PUSH(nest->epilogue, assign(variable(slot.flag_var), member(result, slot.flag)));
            PUSH(nest->outputs, (Output){var, slot.flag_var});
        }
    }
}
