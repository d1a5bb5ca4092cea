/* Arrays and structs that are declared outside a loop, but that each iteration fills for itself. */
#include "analysis/dependence.h"
#include "analysis/liveness.h"
#include "passes/passes.h"
#include "plan/planner.h"

/* Beyond this, a copy for every thread is more than a GPU keeps close at hand. */
enum { LARGEST_PRIVATE_ARRAY = 1 << 14 };

Surroundings surroundings_of(const Planner *p, const Outline *outline) {
    return (Surroundings){p->function->source->function->body, outline->ir, true};
}

bool outlives(const Planner *p, Surroundings around, const Var *var) {
    return (around.is_whole_function && p->function->source->has_jumps) || is_live_after_stmt(around.body, around.stmt, var);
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

/* The innermost loop each pass of which fills the variable before it reads it, counted among the code's loops; or -1. */
static int covering_loop(Planner *p, Block code, const Var *var) {
    if (find_stmt(code, STMT_OPAQUE) || find_stmt(code, STMT_EXIT))
        return -1;
    Subject subject = {.code = lift_variables(p, code)};
    const Run *run = analyse(&subject);
    AccessList accesses = {0};
    FOR_EACH (access, run->accesses) {
        if (access->base && access->base->var && access->base->var->object == var)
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
    return loop->parent ? position_of(subject.code, loop->stmt) : -1;
}

static bool has_read_of_old_contents(Planner *p, const Outline *outline, const Var *var) {
    if (!is_live_before(outline->ir->body, var, false) && !outline->children.count)
        return false;
    VarList mentioned = mentioned_variables(outline->ir->body);
    if (!CONTAINS(mentioned, var) || (outline->kind == OUTLINE_LOOP && covering_loop(p, normalise(outline->ir->body), var) >= 0))
        return false;
    FOR_EACH (child, outline->children)
        if (has_read_of_old_contents(p, child, var))
            return true;
    return !outline->children.count;
}

/* Several nests may use one array in turn, or a time loop may bring one back to it. */
static bool is_scratch_everywhere(Planner *p, const Var *var) {
    if (!map_get(&p->is_scratch, var))
        map_set(&p->is_scratch, var, NEW(bool, !has_read_of_old_contents(p, p->function->source->outline, var)));
    return *(bool *)map_get(&p->is_scratch, var);
}

typedef struct {
    const Stmt *loop;
    const Var *var;
} Declaration;

static void declare_in_loop(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    const Declaration *d = context;
    Stmt *copy = copy_stmt(stmt);
    if (original == d->loop) {
        Block *first = is_tail_tested(stmt) ? &copy->other : &copy->body, rest = *first;
        *first = block_of(declare(d->var));
        append_block(first, rest);
    }
    PUSH(*out, copy);
}

static Block privatise(Block code, const Var *var, int loop_position) {
    Declaration d = {.var = new_var(var->name, var->type, var->span)};
    Table values = {0};
    map_set(&values, var, variable(d.var));
    code = substitute(&values, code);
    Block all = all_statements(code);
    FOR_EACH (stmt, all)
        if (stmt->kind == STMT_LOOP && loop_position-- == 0)
            d.loop = stmt;
    return rewrite_block(&(Rewriter){&d, NULL, declare_in_loop}, code);
}

static bool is_listed_private(const Stmt *loop, const Var *var) {
    FOR_EACH (name, loop->privates)
        if (equal(name, var->name))
            return true;
    return false;
}

Block privatise_scratch(Planner *p, Block code, Surroundings around) {
    VarList mentioned = mentioned_variables(code), declared = declared_variables(code);
    VarList changed = changed_variables(code), addressed = addressed_variables(code);
    FOR_EACH (var, mentioned) {
        bool is_addressed = CONTAINS(addressed, var);
        if (!is_aggregate(var->type) || CONTAINS(declared, var) || (!CONTAINS(changed, var) && !is_addressed) ||
            var->storage != STORAGE_LOCAL || var->type->size > LARGEST_PRIVATE_ARRAY)
            continue;
        bool is_promised = is_listed_private(LAST(code), var);
        if (CONTAINS(p->escaping, var) && !is_promised)
            continue;
        int position = covering_loop(p, code, var);
        if (is_promised || (position >= 0 && (!outlives(p, around, var) || is_scratch_everywhere(p, var))))
            code = privatise(code, var, position >= 0 ? position : 0);
    }
    return code;
}
