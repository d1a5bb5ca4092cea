#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

/* Helpers that each call the next several times grow exponentially. */
enum { MOST_INLINED_STATEMENTS = 200000 };

typedef struct {
    VarList addressed; /* in the caller: the callee may change these */
    int *budget;
} Caller;

typedef struct {
    Table labels;
    const Label *extents;
} Instance;

static void renew_label(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    Instance *instance = context;
    Stmt *copy = copy_stmt(stmt);
    if (stmt->label && !map_get(&instance->labels, stmt->label))
        map_set(&instance->labels, stmt->label, duplicate(stmt->label, sizeof(Label)));
    if (stmt->label)
        copy->label = map_get(&instance->labels, stmt->label);
    else if (stmt->kind == STMT_EXTENT)
        copy->label = instance->extents = instance->extents ? instance->extents : NEW(Label, 0);
    copy->is_asserted = false;
    PUSH(*out, copy);
}

static bool keeps_its_value(const Caller *caller, const Expr *argument) {
    return argument->kind == EXPR_CONSTANT ||
           (argument->kind == EXPR_VARIABLE && argument->var->storage == STORAGE_LOCAL &&
            !is_aggregate(argument->type) && !CONTAINS(caller->addressed, argument->var));
}

static const Expr *renamed(Table *values, const Var *var) {
    if (!map_get(values, var)) {
        Var *copy = duplicate(var, sizeof *var);
        copy->is_restrict = false;
        map_set(values, var, variable(copy));
    }
    return map_get(values, var);
}

static void bind_parameters(const Caller *caller, const Stmt *call_stmt, Table *values, Block *out) {
    const Function *callee = call_stmt->callee;
    VarList changed = changed_variables(callee->body), addressed = addressed_variables(callee->body);
    FOR_EACH (parameter, callee->parameters) {
        const Expr *argument = call_stmt->arguments.items[parameter_at];
        if (keeps_its_value(caller, argument) && !CONTAINS(changed, parameter) && !CONTAINS(addressed, parameter)) {
            map_set(values, parameter, argument);
            continue;
        }
        PUSH(*out, declare(renamed(values, parameter)->var));
        PUSH(*out, assign(renamed(values, parameter), argument));
    }
}

static Block inline_within(Block block, int *budget);

static void inline_call(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Caller *caller = context;
    if (stmt->kind != STMT_CALL) {
        PUSH(*out, stmt);
        return;
    }
    const Function *callee = stmt->callee;
    if (*caller->budget < 0) {
        PUSH(*out,
             NEW(Stmt, .kind = STMT_OPAQUE, .span = stmt->span, .target = stmt->target, .arguments = stmt->arguments,
                 .effect = EFFECT_ANYTHING, .reason = "its helpers are too large when written out at each call"));
        return;
    }
    *caller->budget -= all_statements(callee->body).count;
    Table values = {0};
    bind_parameters(caller, stmt, &values, out);
    if (stmt->target)
        map_set(&values, callee->result, stmt->target);
    VarList locals = mentioned_variables(callee->body);
    FOR_EACH (var, locals)
        if (var->storage == STORAGE_LOCAL)
            renamed(&values, var);
    Instance instance = {0};
    Block body = rewrite_block(&(Rewriter){&instance, NULL, renew_label}, substitute(&values, callee->body));
    append_block(out, inline_within(body, caller->budget));
    if (instance.extents)
        PUSH(*out, NEW(Stmt, .kind = STMT_EXTENT, .label = instance.extents));
}

static Block inline_within(Block block, int *budget) {
    if (!find_stmt(block, STMT_CALL))
        return block;
    return rewrite_block(&(Rewriter){&(Caller){addressed_variables(block), budget}, NULL, inline_call}, block);
}

Block inline_calls(Block block) { return inline_within(block, &(int){MOST_INLINED_STATEMENTS}); }
