#include "analysis/folds.h"

#include "analysis/updates.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

/* How a value depends on what the variable held when the iteration began. */
typedef enum { FORM_UNSET, FORM_FREE, FORM_FOLDED, FORM_OTHER } FormKind;

typedef struct Form {
    FormKind kind;
    LIST(struct Form) parts; /* of an aggregate that was put together here */
} Form;

typedef struct {
    Fold fold;
    VarList watched;
    Table forms;
    const Stmt *stmt;
    bool has_failed;
    bool is_steered;     /* the variable decides whether this code runs */
    bool is_conditional; /* within an expression */
    bool awaits_store;   /* a site has run, and its result has yet to reach the variable */
} Flow;

static const Form free_form = {FORM_FREE, {0}}, folded_form = {FORM_FOLDED, {0}}, other_form = {FORM_OTHER, {0}};

static FormKind overall(Form form) {
    FOR_EACH (each, form.parts)
        if (overall(each) > FORM_FREE)
            return FORM_OTHER;
    return form.kind;
}

static Form join_forms(Form a, Form b) {
    if (a.kind == FORM_UNSET || b.kind == FORM_UNSET)
        return a.kind == FORM_UNSET ? b : a;
    if (!a.parts.count || a.parts.count != b.parts.count)
        return overall(a) == overall(b) ? (Form){overall(a), {0}} : other_form;
    Form joined = free_form;
    FOR_EACH (each, a.parts)
        PUSH(joined.parts, join_forms(each, b.parts.items[each_at]));
    return joined;
}

/* The value is used for something else than the fold. */
static Form used_otherwise(Flow *f, Form form) {
    f->fold.is_scan |= overall(form) > FORM_FREE;
    return overall(form) > FORM_FREE ? other_form : free_form;
}

static bool agrees(Flow *f, FoldKind kind, Op op, Function *callee) {
    if (f->fold.kind == FOLD_NONE)
        f->fold.kind = kind, f->fold.op = op, f->fold.callee = callee;
    return f->fold.kind == kind && f->fold.op == op && f->fold.callee == callee;
}

/* Fails where the statement may run without folding the value in. */
static bool add_site(Flow *f, const Expr *value) {
    if (f->is_conditional)
        return false;
    f->awaits_store = true;
    FOR_EACH (site, f->fold.sites)
        if (site.stmt == f->stmt && site.operand == value)
            return true;
    PUSH(f->fold.sites, (FoldSite){f->stmt, value});
    return true;
}

static Form form_of(Flow *f, const Expr *expr);

static Form form_if_evaluated(Flow *f, const Expr *expr) {
    bool outer = f->is_conditional;
    f->is_conditional = true;
    Form form = form_of(f, expr);
    f->is_conditional = outer;
    return form;
}

/* Without any effect on what is known. */
static FormKind peek_form(const Flow *f, const Expr *expr) {
    Flow trial = *f;
    trial.fold.sites.capacity = trial.fold.speculated.capacity = 0;
    return overall(form_of(&trial, expr));
}

static const Expr *without_conversions(const Expr *expr) {
    while (expr->kind == EXPR_CONVERT)
        expr = operand(expr, 0);
    return expr;
}

static bool keeps_order(const Expr *expr, const Type *type) {
    for (; expr->kind == EXPR_CONVERT; expr = operand(expr, 0))
        if (type->kind == TYPE_FLOAT
                ? expr->type->kind != TYPE_FLOAT || expr->type->size < type->size
                : expr->type->kind != TYPE_INTEGER || !holds_all_of(expr->type, operand(expr, 0)->type))
            return false;
    return true;
}

/* Whether `chosen` is the value that `compared` stands for, as far as a variable of this type can tell. */
static bool is_same_value(const Expr *compared, const Expr *chosen, const Type *type) {
    const Expr *inner = without_conversions(compared);
    if (type->kind != TYPE_FLOAT && (inner->type->kind == TYPE_FLOAT || !holds_all_of(type, inner->type)))
        return false;
    for (const Expr *e = chosen; type->kind != TYPE_FLOAT && e->kind == EXPR_CONVERT; e = operand(e, 0))
        if (e->type->kind == TYPE_FLOAT || !holds_all_of(e->type, inner->type))
            return false;
    return keeps_order(compared, type) && (type->kind != TYPE_FLOAT || keeps_order(chosen, type)) &&
           same_expr(inner, without_conversions(chosen));
}

static Op mirrored(Op op) {
    return op == OP_LESS         ? OP_GREATER
           : op == OP_GREATER    ? OP_LESS
           : op == OP_LESS_EQUAL ? OP_GREATER_EQUAL
                                 : OP_LESS_EQUAL;
}

/* A part of the iterations does not know that an earlier one has settled `found ||`, or has raised the bar in
 * `x > best &&`. It evaluates what C skips. */
static void add_speculation(Flow *f, const Expr *skipped) {
    ExprList all = all_subexpressions(skipped);
    f->has_failed |= has_risky_call(skipped);
    FOR_EACH (expr, all) {
        f->has_failed |= is_risky_division(expr);
        if (expr->kind == EXPR_DEREF)
            PUSH(f->fold.speculated, expr);
    }
}

static bool is_extreme(Flow *f, const Expr *test, const Expr *then, const Expr *otherwise);

/* For a comparison that counts only where the condition on this side of `both` holds too. */
static bool is_guarded_extreme(Flow *f, const Expr *both, int side, const Expr *then, const Expr *otherwise) {
    bool outer = f->is_conditional;
    f->is_conditional = true;
    bool is_one = is_extreme(f, operand(both, !side), then, otherwise);
    f->is_conditional = outer;
    if (is_one && side == 1)
        add_speculation(f, operand(both, side));
    return is_one;
}

/* Whether `test ? then : otherwise` is the lesser or the greater of the fold so far and another value. */
static bool is_extreme(Flow *f, const Expr *test, const Expr *then, const Expr *otherwise) {
    const Type *type = f->fold.var->type;
    if (test->kind == EXPR_UNARY)
        return is_extreme(f, operand(test, 0), otherwise, then);
    if (test->kind == EXPR_BINARY && test->op == OP_AND && peek_form(f, otherwise) == FORM_FOLDED)
        for (int side = 0; side < 2; side++)
            if (peek_form(f, operand(test, side)) == FORM_FREE)
                return is_guarded_extreme(f, test, side, then, otherwise);
    if (test->kind != EXPR_BINARY || !is_comparison(test->op) || test->op == OP_EQUAL || test->op == OP_NOT_EQUAL ||
        type == pointer_type())
        return false;
    int chosen = is_same_value(operand(test, 0), then, type) ? 0 : 1;
    if (!is_same_value(operand(test, chosen), then, type) || !is_same_value(operand(test, !chosen), otherwise, type))
        return false;
    FormKind if_true = peek_form(f, then), if_false = peek_form(f, otherwise);
    if (!((if_true == FORM_FOLDED && if_false == FORM_FREE) || (if_true == FORM_FREE && if_false == FORM_FOLDED)))
        return false;
    form_of(f, if_true == FORM_FOLDED ? then : otherwise);
    Op op = chosen == 0 ? test->op : mirrored(test->op);
    if (type->kind != TYPE_FLOAT)
        return agrees(f, FOLD_TAKE, op == OP_LESS || op == OP_LESS_EQUAL ? OP_LESS : OP_GREATER, NULL);
    return if_true == FORM_FREE ? agrees(f, FOLD_TAKE, op, NULL)
                                : agrees(f, FOLD_KEEP, op, NULL) && add_site(f, otherwise);
}

static Form form_of_selection(Flow *f, const Expr *expr) {
    if (peek_form(f, operand(expr, 0)) > FORM_FREE &&
        is_extreme(f, operand(expr, 0), operand(expr, 1), operand(expr, 2)))
        return folded_form;
    Form test = used_otherwise(f, form_of(f, operand(expr, 0)));
    Form then = form_if_evaluated(f, operand(expr, 1)), otherwise = form_if_evaluated(f, operand(expr, 2));
    Form joined = join_forms(then, otherwise);
    f->has_failed |= f->awaits_store && joined.kind == FORM_FOLDED;
    return test.kind == FORM_FREE && joined.kind != FORM_OTHER ? joined : used_otherwise(f, other_form);
}

/* A running value that is only compared or stored need not agree with the fold's operator, so the operator is
 * settled first: by what reaches the variable itself. */
static Form fold_with(Flow *f, FoldKind kind, Op op, Function *callee) {
    return agrees(f, kind, op, callee) ? folded_form : used_otherwise(f, other_form);
}

static Form form_of_binary(Flow *f, const Expr *expr) {
    bool is_logical = expr->op == OP_AND || expr->op == OP_OR;
    FormKind left = overall(form_of(f, operand(expr, 0)));
    FormKind right = overall(is_logical ? form_if_evaluated(f, operand(expr, 1)) : form_of(f, operand(expr, 1)));
    if (left == FORM_FREE && right == FORM_FREE)
        return free_form;
    Op op = expr->op == OP_SUBTRACT && left == FORM_FOLDED ? OP_ADD : expr->op;
    bool folds = (left == FORM_FOLDED && right == FORM_FREE) || (left == FORM_FREE && right == FORM_FOLDED);
    if (folds && is_logical && left == FORM_FOLDED)
        add_speculation(f, operand(expr, 1));
    if (folds && is_logical && (f->fold.var->type == bool_type() || add_site(f, NULL)))
        return fold_with(f, FOLD_OPERATOR, op, NULL);
    if (folds && is_ring_operator(op) &&
        expr->type->kind == (f->fold.var->type->kind == TYPE_FLOAT ? TYPE_FLOAT : TYPE_INTEGER) &&
        (f->fold.var->type != bool_type() || op == OP_BIT_AND || op == OP_BIT_OR))
        return fold_with(f, FOLD_OPERATOR, op, NULL);
    return used_otherwise(f, other_form);
}

static Form form_of_conversion(Flow *f, const Expr *expr) {
    Form form = form_of(f, operand(expr, 0));
    const Type *own = f->fold.var->type, *to = expr->type;
    bool is_logical = f->fold.kind == FOLD_OPERATOR && (f->fold.op == OP_AND || f->fold.op == OP_OR);
    bool keeps_bits =
        (to->kind == TYPE_FLOAT) == (own->kind == TYPE_FLOAT) && to->kind != TYPE_BOOL && to->size >= own->size;
    if (form.kind == FORM_FOLDED &&
        (keeps_bits || to == own || (is_logical && own->kind == TYPE_INTEGER && to->kind != TYPE_FLOAT)))
        return form;
    return used_otherwise(f, form);
}

static Form form_of_call(Flow *f, const Expr *expr) {
    const char *name = expr->callee->builtin ? expr->callee->builtin : "";
    int folded_at = -1, others = 0;
    FOR_EACH (argument, expr->operands) {
        FormKind kind = overall(form_of(f, argument));
        others += kind == FORM_OTHER || (kind == FORM_FOLDED && folded_at >= 0);
        folded_at = kind == FORM_FOLDED ? argument_at : folded_at;
    }
    if (!others && folded_at < 0)
        return free_form;
    if (!others && is_among(name, "__builtin_fmin __builtin_fminf __builtin_fmax __builtin_fmaxf"))
        return fold_with(f, FOLD_CALL, OP_ADD, expr->callee);
    if (!others && folded_at == 2 && is_among(name, "__builtin_fma __builtin_fmaf"))
        return fold_with(f, FOLD_OPERATOR, OP_ADD, NULL);
    return used_otherwise(f, other_form);
}

static Form form_of_parts(Flow *f, const Expr *expr) {
    Form whole = free_form;
    FOR_EACH (each, expr->operands)
        PUSH(whole.parts, form_of(f, each));
    return whole;
}

static Form form_of(Flow *f, const Expr *expr) {
    if (expr->kind == EXPR_VARIABLE) {
        const Form *known = map_get(&f->forms, expr->var);
        return expr->var == f->fold.var ? folded_form : known && known->kind != FORM_UNSET ? *known : free_form;
    }
    if (expr->kind == EXPR_MEMBER) {
        Form whole = form_of(f, operand(expr, 0));
        return expr->integer < whole.parts.count ? whole.parts.items[expr->integer] : (Form){whole.kind, {0}};
    }
    if (expr->kind == EXPR_OFFSET && f->fold.var->type == pointer_type() &&
        peek_form(f, operand(expr, 0)) == FORM_FOLDED && peek_form(f, operand(expr, 1)) == FORM_FREE)
        return fold_with(f, FOLD_OPERATOR, OP_ADD, NULL);
    switch (expr->kind) {
    case EXPR_BINARY: return form_of_binary(f, expr);
    case EXPR_SELECT: return form_of_selection(f, expr);
    case EXPR_CONVERT: return form_of_conversion(f, expr);
    case EXPR_CALL: return form_of_call(f, expr);
    case EXPR_COMPOSE: return form_of_parts(f, expr);
    default: return used_otherwise(f, form_of_parts(f, expr));
    }
}

static Form with_part(Form whole, const Expr *place, Form value) {
    if (place->kind == EXPR_VARIABLE)
        return value;
    if (place->kind != EXPR_MEMBER || operand(place, 0)->kind != EXPR_VARIABLE || whole.kind == FORM_OTHER)
        return overall(whole) > FORM_FREE || overall(value) > FORM_FREE ? other_form : free_form;
    Form changed = free_form;
    for (int i = 0; i < part_count(operand(place, 0)->type); i++)
        PUSH(changed.parts, i == place->integer ? value : i < whole.parts.count ? whole.parts.items[i] : free_form);
    return changed;
}

static void flow_into(Flow *f, const Expr *target, Form value) {
    const Var *var = root_variable(target);
    if (f->is_steered)
        value = used_otherwise(f, other_form);
    if (var == f->fold.var) {
        f->has_failed |= value.kind != FORM_FOLDED;
        f->awaits_store = false;
        return;
    }
    for (const Expr *place = target; place->kind != EXPR_VARIABLE; place = operand(place, 0)) {
        if (place->kind != EXPR_MEMBER && used_otherwise(f, form_of(f, LAST(place->operands))).kind == FORM_OTHER)
            value = other_form;
        if (place->kind == EXPR_DEREF)
            break;
    }
    if (!var || CONTAINS(f->watched, var))
        value = used_otherwise(f, value);
    if (!var)
        return;
    const Form *old = map_get(&f->forms, var);
    Form updated = with_part(old ? *old : free_form, target, value);
    if (updated.kind == FORM_OTHER)
        used_otherwise(f, updated);
    map_set(&f->forms, var, duplicate(&updated, sizeof updated));
}

static void flow_block(Flow *f, Block block);

/* Runs a block that may be skipped or repeated, or one of two. */
static void flow_either(Flow *f, Block first, Block second) {
    VarList changed = changed_variables(block_of(if_else(zero_of(bool_type()), first, second)));
    Form **before = NEW_ARRAY(Form *, changed.count), **after_first = NEW_ARRAY(Form *, changed.count);
    FOR_EACH (var, changed)
        before[var_at] = map_get(&f->forms, var);
    bool awaited = f->awaits_store;
    flow_block(f, first);
    bool first_awaits = f->awaits_store;
    f->awaits_store = awaited;
    FOR_EACH (var, changed) {
        after_first[var_at] = map_get(&f->forms, var);
        map_set(&f->forms, var, before[var_at]);
    }
    flow_block(f, second);
    f->awaits_store |= first_awaits;
    FOR_EACH (var, changed) {
        const Form *a = after_first[var_at], *b = map_get(&f->forms, var);
        Form joined = join_forms(a ? *a : free_form, b ? *b : free_form);
        map_set(&f->forms, var, duplicate(&joined, sizeof joined));
    }
}

/* The position of the first assignment in a block that could be the arm of a choice; -1 if there is none. */
static int find_arm(const Flow *f, Block block, const Var *var) {
    FOR_EACH (stmt, block) {
        if (stmt->kind != STMT_ASSIGN || stmt->target->kind != EXPR_VARIABLE ||
            stmt->target->var != (var ? var : f->fold.var))
            continue;
        Block earlier = {block.items, stmt_at, 0};
        VarList changed = changed_variables(earlier);
        FOR_EACH (each, changed)
            if (mentions(stmt->value, each))
                return -1;
        return has_store(earlier) && has_expr(stmt->value, EXPR_DEREF) ? -1 : stmt_at;
    }
    return -1;
}

static Block without_statement(Block block, int position) {
    Block rest = {0};
    FOR_EACH (stmt, block)
        if (stmt_at != position)
            PUSH(rest, stmt);
    return rest;
}

/* `if (x < least) least = x;`, or a helper's `if (a < b) result = a; else result = b;`. Takes the arms out. */
static const Expr *take_choice(Flow *f, const Stmt *stmt, Block arms[2]) {
    const Stmt *only = stmt->body.count == 1 && stmt->other.count == 1 ? stmt->body.items[0] : NULL;
    const Var *var =
        only && only->kind == STMT_ASSIGN && only->target->kind == EXPR_VARIABLE && only->target->var->is_temporary
            ? only->target->var
            : f->fold.var;
    int positions[2] = {find_arm(f, arms[0], var), find_arm(f, arms[1], var)};
    const Expr *values[2];
    for (int i = 0; i < 2; i++)
        values[i] = positions[i] < 0 ? variable(var) : arms[i].items[positions[i]]->value;
    if ((positions[0] < 0 && positions[1] < 0) || !is_extreme(f, stmt->value, values[0], values[1]))
        return NULL;
    for (int i = 0; i < 2; i++)
        arms[i] = without_statement(arms[i], positions[i]);
    return variable(var);
}

static void flow_if(Flow *f, const Stmt *stmt) {
    Block arms[2] = {stmt->body, stmt->other};
    bool outer = f->is_steered, steers = peek_form(f, stmt->value) > FORM_FREE;
    const Expr *chosen = steers ? take_choice(f, stmt, arms) : NULL;
    if (steers && (arms[0].count || arms[1].count))
        f->fold.is_scan = f->is_steered = true;
    flow_either(f, arms[0], arms[1]);
    /* After a break that the variable decides, it decides the rest of the loop too. */
    bool stays_steered = f->is_steered && (find_stmt(arms[0], STMT_BREAK) || find_stmt(arms[1], STMT_BREAK));
    f->is_steered = outer;
    if (chosen)
        flow_into(f, chosen, folded_form);
    f->is_steered |= stays_steered;
}

static int dependence_on_fold(const Flow *f, VarList variables) {
    int sum = f->is_steered;
    FOR_EACH (var, variables) {
        const Form *form = map_get(&f->forms, var);
        sum += form ? (int)overall(*form) : FORM_FREE;
        for (int i = 0; form && i < form->parts.count; i++)
            sum += (int)overall(form->parts.items[i]) > FORM_FREE ? (int)overall(form->parts.items[i]) : 0;
    }
    return sum;
}

/* Each round may carry the variable's value one step further. */
static void flow_loop(Flow *f, const Stmt *loop) {
    bool outer = f->is_steered;
    Block pass = one_pass(loop);
    VarList changed = changed_variables(pass);
    for (int before = -1; before < dependence_on_fold(f, changed);) {
        before = dependence_on_fold(f, changed);
        flow_either(f, pass, (Block){0});
        if (peek_form(f, loop->value) > FORM_FREE)
            f->fold.is_scan = f->is_steered = true;
    }
    f->is_steered = outer;
}

static void flow_through_device(Flow *f, const Stmt *stmt) {
    Form result = used_otherwise(f, f->is_steered ? other_form : free_form);
    FOR_EACH (argument, stmt->arguments)
        result = join_forms(result, used_otherwise(f, form_of(f, argument)));
    if (stmt->target)
        flow_into(f, stmt->target, result);
}

static void flow_block(Flow *f, Block block) {
    FOR_EACH (stmt, block) {
        f->stmt = stmt;
        if (stmt->kind == STMT_DECLARE)
            map_set(&f->forms, stmt->target->var, NEW(Form, FORM_UNSET, {0}));
        else if (stmt->kind == STMT_ASSIGN)
            flow_into(f, stmt->target, form_of(f, stmt->value));
        else if (stmt->kind == STMT_IF)
            flow_if(f, stmt);
        else if (stmt->kind == STMT_LOOP)
            flow_loop(f, stmt);
        else if (stmt->kind == STMT_DEVICE)
            flow_through_device(f, stmt);
    }
}

static bool try_fold(Block pass, VarList watched, Fold *fold) {
    Flow f = {.fold = *fold, .watched = watched};
    flow_block(&f, pass);
    *fold = f.fold;
    return !f.has_failed && !f.awaits_store && f.fold.kind != FOLD_NONE;
}

Fold find_fold(Block pass, const Var *var, VarList watched) {
    /* The first operator that touches the variable is usually the fold's, but in a scan it may be some other use. */
    static const struct {
        FoldKind kind;
        Op op;
    } guesses[] = {{FOLD_NONE, OP_ADD},         {FOLD_OPERATOR, OP_ADD},    {FOLD_OPERATOR, OP_MULTIPLY},
                   {FOLD_OPERATOR, OP_BIT_XOR}, {FOLD_OPERATOR, OP_BIT_OR}, {FOLD_OPERATOR, OP_AND},
                   {FOLD_OPERATOR, OP_OR},      {FOLD_TAKE, OP_LESS},       {FOLD_TAKE, OP_GREATER}};
    for (int i = 0; i < COUNT_OF(guesses) && !is_aggregate(var->type) && !is_half(var->type); i++) {
        Fold fold = {.var = var, .kind = guesses[i].kind, .op = guesses[i].op};
        if (try_fold(pass, watched, &fold))
            return fold;
    }
    return (Fold){.var = var};
}
