/* Arrays and structs that are declared outside a loop, but that each iteration fills for itself. */
#include "analysis/dependence.h"
#include "ir/device.h"
#include "ir/liveness.h"
#include "passes/passes.h"
#include "plan/planner.h"

/* Beyond this, a copy for every thread is more than a GPU keeps close at hand. */
enum { LARGEST_PRIVATE_ARRAY = 1 << 14, LARGEST_COPIED_ARRAY = 1 << 11 };

Surroundings surroundings_of(const Planner *p, const Outline *outline) {
    return (Surroundings){p->function->source->function->body, outline->ir, true, NULL};
}

bool outlives(const Planner *p, Surroundings around, const Var *var) {
    return (around.is_whole_function && p->function->source->has_jumps) ||
           is_live_after_stmt(around.body, around.stmt, var);
}

static int position_of(Block code, const Stmt *stmt) {
    Block all = all_statements(code);
    int position = 0;
    FOR_EACH (each, all) {
        if (each == stmt)
            break;
        position += each->kind == STMT_LOOP;
    }
    return position;
}

/* The innermost loop each pass of which fills the variable before it reads it, counted among the code's loops; or -1.
 * Also tells whether each pass of the outermost loop writes all of it. */
static int covering_loop(Planner *p, Block code, const Var *var, bool *is_all_written) {
    if (find_stmt(code, STMT_OPAQUE) || find_stmt(code, STMT_EXIT) || find_device(code, DEVICE_ATOMIC))
        return -1;
    Subject subject = {.code = lift_variables(p, code), .signed_wraps = p->plan->options.signed_wraps};
    const Run *run = analyse(&subject);
    AccessList accesses = {0};
    FOR_EACH (access, run->accesses) {
        if (host_object_of(access->base) == var)
            PUSH(accesses, access);
        else if (!access->base)
            return -1;
    }
    const Loop *loop = accesses.count ? accesses.items[0]->context->loop : run->root;
    FOR_EACH (access, accesses)
        while (!is_within(access->context->loop, loop))
            loop = loop->parent;
    while (loop->parent && !are_written_first(accesses, loop, var->type->size))
        loop = loop->parent;
    if (is_all_written && loop->parent)
        *is_all_written = are_all_written(accesses, LAST(run->root->children), var->type->size);
    return loop->parent ? position_of(subject.code, loop->stmt) : -1;
}

static bool fills_for_itself(Planner *p, const Outline *loop, const Var *var) {
    bool **known =
        (bool **)table_slot(&p->fills, (uintptr_t[]){(uintptr_t)loop, (uintptr_t)var}, 2 * sizeof(uintptr_t));
    if (!*known)
        *known = NEW(bool, covering_loop(p, normalise(loop->ir->body), var, NULL) >= 0);
    return **known;
}

/* Whether this code may read what `nest` leaves in the variable. Several nests may use one array in turn, and a time
 * loop may bring one back to it. */
static bool may_read_leftovers(Planner *p, const Outline *outline, const Stmt *nest, const Var *var) {
    VarList mentioned = mentioned_variables(outline->ir->body);
    Block inside = all_statements(outline->ir->body);
    if (!CONTAINS(mentioned, var) || outline->ir == nest ||
        (outline->kind == OUTLINE_LOOP && !CONTAINS(inside, nest) && fills_for_itself(p, outline, var)))
        return false;
    FOR_EACH (child, outline->children)
        if (may_read_leftovers(p, child, nest, var))
            return true;
    return !outline->children.count && is_live_before(outline->ir->body, var, false);
}

static bool is_dead_after(Planner *p, Surroundings around, const Var *var) {
    if (var->storage == STORAGE_GLOBAL && var->naming != NAMED_IN_FUNCTION)
        return false;
    return (var->storage == STORAGE_LOCAL && !outlives(p, around, var)) ||
           (around.is_whole_function && !may_read_leftovers(p, p->function->source->outline, around.stmt, var));
}

typedef struct {
    const Stmt *loop;
    const Var *var;
    const Var *original; /* if not null, the last pass stores into it */
} Declaration;

static void declare_in_loop(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    const Declaration *d = context;
    Stmt *copy = copy_stmt(stmt);
    if (original == d->loop) {
        Block *first = is_tail_tested(stmt) ? &copy->other : &copy->body, rest = *first;
        *first = block_of(declare(d->var));
        append_block(first, rest);
        if (d->original)
            PUSH(copy->body,
                 if_else(unary(OP_NOT, stmt->value),
                         block_of(assign(at(stmt->span, variable(d->original)), variable(d->var))), (Block){0}));
    }
    PUSH(*out, copy);
}

static Block privatise(Block code, const Var *var, int loop_position, bool copies_back) {
    Declaration d = {.var = new_var(var->name, var->type, var->span), .original = copies_back ? var : NULL};
    Table values = {0};
    map_set(&values, var, variable(d.var));
    code = substitute(&values, code);
    Block all = all_statements(code);
    FOR_EACH (stmt, all)
        if (stmt->kind == STMT_LOOP && loop_position-- == 0)
            d.loop = stmt;
    return resolve_locals(rewrite_block(&(Rewriter){&d, NULL, declare_in_loop}, code));
}

static Block privatise_if_scratch(Candidate *c, Block code, Surroundings around, const Var *var) {
    Planner *p = c->planner;
    const Stmt *loop = LAST(code);
    bool is_all_written = false;
    int position = covering_loop(p, code, var, &is_all_written);
    if (is_listed(loop->privates, var->name))
        return privatise(code, var, position >= 0 ? position : 0, false);
    if (position >= 0 && !CONTAINS(p->escaping, var) && is_dead_after(p, around, var))
        return privatise(code, var, position, false);
    if (!is_all_written || var->type->size > LARGEST_COPIED_ARRAY || loop->other.count ||
        has_expr(loop->value, EXPR_DEREF))
        return code;
    PUSH(c->copied_back, var);
    return privatise(code, var, 0, true);
}

Block privatise_scratch(Candidate *c, Block code, Surroundings around) {
    Block loop = block_of(LAST(code));
    VarList mentioned = mentioned_variables(loop), declared = declared_variables(code),
            before = mentioned_variables((Block){code.items, code.count - 1, 0});
    VarList changed = changed_variables(loop), addressed = addressed_variables(loop);
    FOR_EACH (var, mentioned)
        if (is_aggregate(var->type) && !CONTAINS(declared, var) && !CONTAINS(before, var) &&
            (CONTAINS(changed, var) || CONTAINS(addressed, var)) && var->storage != STORAGE_CONSTANT && !var->value &&
            known_size(var) && !var->is_open_ended && var->type->size <= LARGEST_PRIVATE_ARRAY)
            code = privatise_if_scratch(c, code, around, var);
    return code;
}
