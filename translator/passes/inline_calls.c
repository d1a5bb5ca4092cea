/* Writes each helper out at its call, with variables and labels of its own. */
#include "ir/build.h"
#include "ir/device.h"
#include "ir/walk.h"
#include "passes/call_graph.h"
#include "passes/passes.h"

/* Helpers that each call the next several times grow exponentially. */
enum { MOST_INLINED_STATEMENTS = 50000 };

typedef struct {
    int budget;
    FunctionList kept;
} Inlining;

typedef struct {
    VarList addressed; /* in the caller: the callee may change these */
    Inlining *all;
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
    copy->is_asserted = copy->needs_atomics = false;
    PUSH(*out, copy);
}

/* The callee builds its result in the call's target, and may read a struct's members after it has begun. */
static bool keeps_its_value(const Caller *caller, const Stmt *call_stmt, const Expr *argument) {
    if (argument->kind != EXPR_VARIABLE)
        return argument->kind == EXPR_CONSTANT;
    bool is_target = call_stmt->target && root_variable(call_stmt->target) == argument->var;
    return argument->var->storage == STORAGE_LOCAL && !(is_aggregate(argument->type) && is_target) &&
           !argument->var->is_addressed && !CONTAINS(caller->addressed, argument->var);
}

static const Expr *renamed(Table *values, const Var *var) {
    if (!map_get(values, var)) {
        Var *copy = duplicate(var, sizeof *var);
        copy->is_restrict = false;
        map_set(values, var, variable(copy));
    }
    return map_get(values, var);
}

static void bind_parameters(const Caller *caller, const Function *callee, const Stmt *call_stmt, Table *values,
                            Block *out) {
    VarList changed = changed_variables(callee->body), addressed = addressed_variables(callee->body);
    FOR_EACH (parameter, callee->parameters) {
        const Expr *argument = call_stmt->arguments.items[parameter_at];
        if (keeps_its_value(caller, call_stmt, argument) && !CONTAINS(changed, parameter) &&
            !CONTAINS(addressed, parameter)) {
            map_set(values, parameter, argument);
            continue;
        }
        PUSH(*out, declare(renamed(values, parameter)->var));
        PUSH(*out, assign(renamed(values, parameter), argument));
    }
}

const Function *inlinable(Function *function) {
    static Table made;
    if (cycle_of(function).count)
        return without_recursion(function);
    if (!map_get(&made, function)) {
        Function *copy = duplicate(function, sizeof *function);
        copy->body = remove_gotos(make_atomic(function->body));
        map_set(&made, function, copy);
    }
    return map_get(&made, function);
}

static const Stmt *stray_call(const Stmt *call_stmt) {
    Stmt *stray = copy_stmt(message_stmt(
        KILN_RT_STRAYS,
        format("this call leads to '%s', which no device can run; call it outside the kernel", call_stmt->callee->name),
        call_stmt->span));
    stray->arguments = EXPRS(call_stmt->value);
    return stray;
}

static Block inline_within(Block block, Inlining *all);

static void inline_call(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Caller *caller = context;
    if (stmt->kind != STMT_CALL) {
        PUSH(*out, stmt);
        return;
    }
    if (stmt->is_optional && needs_the_host(stmt->callee)) {
        PUSH(*out, stray_call(stmt));
        return;
    }
    if (CONTAINS(caller->all->kept, stmt->callee)) {
        Stmt *kept = copy_stmt(stmt);
        kept->kind = STMT_OPAQUE;
        PUSH(*out, kept);
        return;
    }
    if (caller->all->budget < 0) {
        PUSH(*out,
             NEW(Stmt, .kind = STMT_OPAQUE, .span = stmt->span, .target = stmt->target, .arguments = stmt->arguments,
                 .effect = EFFECT_ANYTHING, .reason = "its helpers are too large when written out at each call"));
        return;
    }
    const Function *callee = inlinable(stmt->callee);
    caller->all->budget -= all_statements(callee->body).count;
    Table values = {0};
    bind_parameters(caller, callee, stmt, &values, out);
    if (stmt->target)
        map_set(&values, callee->result, stmt->target);
    VarList locals = mentioned_variables(callee->body);
    FOR_EACH (var, locals)
        if (var->storage == STORAGE_LOCAL)
            renamed(&values, var);
    Instance instance = {0};
    Block body = rewrite_block(&(Rewriter){&instance, NULL, renew_label}, substitute(&values, callee->body));
    append_block(out, inline_within(body, caller->all));
    if (instance.extents)
        PUSH(*out, NEW(Stmt, .kind = STMT_EXTENT, .label = instance.extents));
}

static Block inline_within(Block block, Inlining *all) {
    if (!find_stmt(block, STMT_CALL))
        return block;
    return rewrite_block(&(Rewriter){&(Caller){addressed_variables(block), all}, NULL, inline_call}, block);
}

Block inline_calls_but(Block block, FunctionList kept) {
    return inline_within(block, &(Inlining){MOST_INLINED_STATEMENTS, kept});
}

Block inline_calls(Block block) { return inline_calls_but(block, (FunctionList){0}); }
