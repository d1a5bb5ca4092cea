/* GPUs have no call stack. The functions of a cycle become one body, in which a call saves the caller's variables and
 * jumps to the callee, and a return jumps back to the place whose number was saved with them. */
#include "ir/build.h"
#include "ir/device.h"
#include "ir/liveness.h"
#include "ir/walk.h"
#include "passes/call_graph.h"
#include "passes/jumped_calls.h"
#include "passes/passes.h"

/* A larger variable is not copied at every call, but lives on the stack. */
enum { LARGEST_SAVED = 64 };

typedef struct {
    Function *function;
    Label *start;
    Block body; /* normalised, with the calls within the cycle as opaque statements */
} Member;

typedef struct {
    FunctionList cycle;
    LIST(Member *) members; /* those that are reached */
    const Member *current;
    Callers callers;
    Label *returning;
} Cycle;

static Member *member_for(Cycle *c, Function *function) {
    FOR_EACH (known, c->members)
        if (known->function == function)
            return known;
    PUSH(c->members, NEW(Member, .function = function, .start = NEW(Label, .reason = "it calls itself")));
    return LAST(c->members);
}

static bool is_held_call(const Cycle *c, const Stmt *stmt) {
    return stmt->kind == STMT_OPAQUE && stmt->callee && CONTAINS(c->cycle, stmt->callee);
}

static void hold_call(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    Cycle *c = context;
    Stmt *copy = copy_stmt(stmt);
    if (stmt->kind == STMT_CALL && CONTAINS(c->cycle, stmt->callee) &&
        !(stmt->is_optional && needs_the_host(stmt->callee))) {
        copy->kind = STMT_OPAQUE;
        member_for(c, stmt->callee);
    }
    PUSH(*out, copy);
}

static Block with_variables_on_stack(const Function *function, Block body) {
    VarList mentioned = mentioned_variables(body), addressed = addressed_variables(body);
    Table places = {0};
    Block out = {0};
    FOR_EACH (var, mentioned) {
        bool is_parameter = CONTAINS(function->parameters, var);
        if (var->storage != STORAGE_LOCAL || !(CONTAINS(addressed, var) || (var->type->size > LARGEST_SAVED &&
                                                                            !is_parameter && var != function->result)))
            continue;
        const Expr *pointer = variable(new_temporary(var->name, pointer_type(), var->span));
        PUSH(out, device_stmt(DEVICE_ALLOCATE, 0, pointer, EXPRS(integer_constant(int64_type(), var->type->size)),
                              function->span));
        map_set(&places, var, deref(pointer, var->type, var->type->align, var->name));
        if (is_parameter)
            PUSH(out, assign(map_get(&places, var), variable(var)));
    }
    append_block(&out, substitute(&places, body));
    return out;
}

static Block prepared_body(Cycle *c, const Function *function) {
    Block body = normalise(rewrite_block(&(Rewriter){c, NULL, hold_call}, make_atomic(function->body)));
    body = with_variables_on_stack(function, without_promises(body));
    if (!find_device(body, DEVICE_ALLOCATE))
        return body;
    const Expr *mark = variable(new_temporary("mark", pointer_type(), function->span));
    Block out = block_of(device_stmt(DEVICE_MARK, 0, mark, (ExprList){0}, function->span));
    append_block(&out, body);
    PUSH(out, device_stmt(DEVICE_RELEASE, 0, NULL, EXPRS(mark), function->span));
    return out;
}

/* Such as the array that a search is given, and hands on as it is. */
static bool is_same_at_every_level(const Cycle *c, const Member *member, const Var *var) {
    int position = INDEX_OF(member->function->parameters, var);
    VarList changed = changed_variables(member->body);
    if (position < 0 || CONTAINS(changed, var))
        return false;
    FOR_EACH (caller, c->members) {
        Block all = all_statements(caller->body);
        FOR_EACH (stmt, all)
            if (is_held_call(c, stmt) && stmt->callee == member->function &&
                !same_expr(stmt->arguments.items[position], variable(var)))
                return false;
    }
    return true;
}

static ExprList saved_across(const Cycle *c, const Stmt *call_stmt) {
    const Function *function = c->current->function;
    Block body = {0};
    append_block(&body, c->current->body);
    if (function->result)
        PUSH(body, assign(variable(new_temporary("value", function->result->type, function->span)),
                          variable(function->result)));
    ExprList saved = EXPRS(c->callers.return_to);
    VarList mentioned = mentioned_variables(body);
    FOR_EACH (var, mentioned)
        if (var->storage == STORAGE_LOCAL && !(call_stmt->target && call_stmt->target->var == var) &&
            is_live_after_stmt(body, call_stmt, var) && !is_same_at_every_level(c, c->current, var))
            PUSH(saved, variable(var));
    return saved;
}

static void replace_call(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    Cycle *c = context;
    if (!is_held_call(c, stmt)) {
        PUSH(*out, stmt);
        return;
    }
    const Function *callee = stmt->callee;
    ExprList arguments = {0}, saved = saved_across(c, original);
    FOR_EACH (argument, stmt->arguments)
        PUSH(arguments, define_temporary(out, callee->parameters.items[argument_at]->name, argument));
    PUSH(*out, device_stmt(DEVICE_SAVE, 0, NULL, saved, stmt->span));
    FOR_EACH (argument, stmt->arguments)
        if (!same_expr(argument, variable(callee->parameters.items[argument_at])))
            PUSH(*out, assign(variable(callee->parameters.items[argument_at]), arguments.items[argument_at]));
    call_by_jump(&c->callers, member_for(c, stmt->callee)->start, stmt->span, out);
    const Expr *value = stmt->target ? define_temporary(out, "returned", variable(callee->result)) : NULL;
    FOR_EACH_REVERSED (each, saved)
        PUSH(*out, device_stmt(DEVICE_RESTORE, 0, each, (ExprList){0}, stmt->span));
    if (value)
        PUSH(*out, assign(stmt->target, value));
}

static Block joined_bodies(Cycle *c) {
    Block out = {0};
    FOR_EACH (member, c->members) {
        c->current = member;
        PUSH(out, label_here(member->start, member->function->span));
        append_block(&out, rewrite_block(&(Rewriter){c, NULL, replace_call}, member->body));
        if (member != LAST(c->members))
            PUSH(out, go_to(c->returning, member->function->span));
    }
    PUSH(out, label_here(c->returning, c->current->function->span));
    append_block(&out, c->callers.returns);
    return remove_gotos(out);
}

static void drop_declaration(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)context, (void)original;
    if (stmt->kind != STMT_DECLARE)
        PUSH(*out, stmt);
}

/* What a level leaves in a variable matters to the level that it returns to, so all are declared once, outside. */
static Block with_declarations_first(const Function *entry, Block body) {
    Block out = {0};
    VarList mentioned = mentioned_variables(body);
    FOR_EACH (var, mentioned)
        if (var->storage == STORAGE_LOCAL && var != entry->result && !CONTAINS(entry->parameters, var))
            PUSH(out, declare(var));
    append_block(&out, rewrite_block(&(Rewriter){NULL, NULL, drop_declaration}, body));
    return out;
}

Function *without_recursion(Function *function) {
    static Table made;
    if (map_get(&made, function))
        return map_get(&made, function);
    Cycle c = {cycle_of(function), .returning = NEW(Label, .reason = "it returns")};
    Block body = {0};
    c.callers.return_to = define_temporary(&body, "return_to", zero_of(int32_type()));
    member_for(&c, function);
    FOR_EACH (member, c.members)
        member->body = prepared_body(&c, member->function);
    append_block(&body, joined_bodies(&c));
    Function *flat = duplicate(function, sizeof *function);
    flat->body = with_declarations_first(function, body);
    map_set(&made, function, flat);
    return flat;
}
