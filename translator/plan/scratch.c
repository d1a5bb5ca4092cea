/* Arrays and structs that are declared outside a loop, but that each iteration fills for itself. */
#include "analysis/dependence.h"
#include "analysis/liveness.h"
#include "passes/passes.h"
#include "plan/planner.h"

/* Beyond this, a copy for every thread is more than a GPU keeps close at hand. */
enum { LARGEST_PRIVATE_ARRAY = 1 << 14 };

Surroundings surroundings_of(const Planner *p, const Outline *outline) {
    return (Surroundings){p->function->source->function->body, outline->ir, true, NULL};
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

static bool fills_for_itself(Planner *p, const Outline *loop, const Var *var) {
    bool **known = (bool **)table_slot(&p->fills, (uintptr_t[]){(uintptr_t)loop, (uintptr_t)var}, 2 * sizeof(uintptr_t));
    if (!*known)
        *known = NEW(bool, covering_loop(p, normalise(loop->ir->body), var) >= 0);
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
    return !outlives(p, around, var) || (around.is_whole_function && !may_read_leftovers(p, p->function->source->outline, around.stmt, var));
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
        if (is_promised || (position >= 0 && is_dead_after(p, around, var)))
            code = privatise(code, var, position >= 0 ? position : 0);
    }
    return code;
}
