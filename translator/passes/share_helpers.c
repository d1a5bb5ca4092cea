/* Drivers inline every function, and take minutes over a shader that has grown too large that way. So in a very large
 * kernel, a helper that is called in many places is written once, and its calls and returns become jumps. */
#include "ir/build.h"
#include "ir/device.h"
#include "ir/walk.h"
#include "passes/call_graph.h"
#include "passes/jumped_calls.h"
#include "passes/passes.h"

/* In nodes of expressions. A kernel that cannot tell its threads apart is a task, and its compilation matters more. */
static const double LARGE_KERNEL = 20000, LARGE_TASK = 3000, LEAST_SAVING = 500, CALL_SIZE = 20;

typedef struct Helper Helper;
typedef LIST(Helper *) HelperList;

struct Helper {
    Function *function;
    HelperList callees; /* one for each call */
    double own_size, size, copies;
    Label *start; /* null unless it is shared */
    Callers callers;
};

typedef struct {
    Table helpers;
    HelperList order; /* callees first */
    FunctionList shared;
    bool asks_ids;
} Sharing;

static Helper *add_helper(Sharing *s, Function *function, Block body) {
    Helper *helper = NEW(Helper, .function = function, .own_size = all_expressions(body).count);
    Block all = all_statements(body);
    FOR_EACH (stmt, all) {
        s->asks_ids |= is_device(stmt, DEVICE_ID);
        if (stmt->kind != STMT_CALL || (stmt->is_optional && needs_the_host(stmt->callee)))
            continue;
        Helper *callee = map_get(&s->helpers, stmt->callee);
        PUSH(helper->callees, callee ? callee : add_helper(s, stmt->callee, inlinable(stmt->callee)->body));
    }
    map_set(&s->helpers, function, helper);
    PUSH(s->order, helper);
    return helper;
}

static void measure(const Sharing *s) {
    FOR_EACH (helper, s->order) {
        helper->size = helper->own_size;
        helper->copies = helper == LAST(s->order);
        FOR_EACH (callee, helper->callees)
            helper->size += callee->start ? CALL_SIZE : callee->size;
    }
    FOR_EACH_REVERSED (helper, s->order)
        FOR_EACH (callee, helper->callees)
            callee->copies += helper->start ? 1 : helper->copies;
}

static double saving(const Helper *helper) {
    return helper->start ? 0 : (helper->copies - 1) * helper->size - helper->copies * CALL_SIZE;
}

static bool share_another(Sharing *s) {
    Helper *best = s->order.items[0];
    measure(s);
    FOR_EACH (helper, s->order)
        best = saving(helper) > saving(best) ? helper : best;
    if (saving(best) < LEAST_SAVING)
        return false;
    best->callers.return_to = variable(new_temporary("return_to", int32_type(), best->function->span));
    best->start = NEW(Label, .reason = "it calls a helper");
    PUSH(s->shared, best->function);
    return true;
}

static void jump_to_helper(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Sharing *s = context;
    if (stmt->kind != STMT_OPAQUE || !CONTAINS(s->shared, stmt->callee)) {
        PUSH(*out, stmt);
        return;
    }
    Helper *helper = map_get(&s->helpers, stmt->callee);
    FOR_EACH (argument, stmt->arguments)
        PUSH(*out, assign(variable(stmt->callee->parameters.items[argument_at]), argument));
    call_by_jump(&helper->callers, helper->start, stmt->span, out);
    if (stmt->target)
        PUSH(*out, assign(stmt->target, variable(stmt->callee->result)));
}

static void declare_variables(const Helper *helper, Block *out) {
    PUSH(*out, declare(helper->callers.return_to->var));
    FOR_EACH (parameter, helper->function->parameters)
        PUSH(*out, declare(parameter));
    if (helper->function->result)
        PUSH(*out, declare(helper->function->result));
}

static Block joined_bodies(Sharing *s, Block kernel) {
    Label *end = NEW(Label, .reason = "it returns");
    Block declarations = {0},
          code = rewrite_block(&(Rewriter){s, NULL, jump_to_helper}, normalise(inline_calls_but(kernel, s->shared)));
    PUSH(code, go_to(end, (Span){0}));
    FOR_EACH_REVERSED (helper, s->order) { /* so that all calls of a helper are known by its turn */
        if (!helper->start)
            continue;
        Block body = normalise(inline_calls_but(inlinable(helper->function)->body, s->shared));
        declare_variables(helper, &declarations);
        PUSH(code, label_here(helper->start, helper->function->span));
        append_block(&code, rewrite_block(&(Rewriter){s, NULL, jump_to_helper}, without_promises(body)));
        append_block(&code, helper->callers.returns);
    }
    PUSH(code, label_here(end, (Span){0}));
    append_block(&declarations, structure_jumps(remove_gotos(code)));
    return declarations;
}

Block normalise_kernel(Block body, bool *is_large) {
    Sharing s = {0};
    const Helper *kernel = add_helper(&s, NULL, body);
    measure(&s);
    *is_large = kernel->size > (s.asks_ids ? LARGE_KERNEL : LARGE_TASK);
    while (*is_large && share_another(&s))
        continue;
    body = s.shared.count ? joined_bodies(&s, remove_gotos(body)) : normalise(body);
    return *is_large ? forward_constants(body) : body;
}
