/* The host's variables that code reaches as memory: globals, arrays, structs, and whatever has its address taken. */
#include "passes/passes.h"
#include "plan/planner.h"

#include <string.h>

static void hide_compute_call(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)context, (void)original;
    Stmt *copy = copy_stmt(stmt);
    if (stmt->callee && stmt->callee->is_compute) {
        copy->kind = STMT_OPAQUE;
        copy->effect = EFFECT_NONE;
    }
    PUSH(*out, copy);
}

Block without_compute_calls(Block block) { return rewrite_block(&(Rewriter){NULL, NULL, hide_compute_call}, block); }

static void hide_declaration(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)context, (void)original;
    if (stmt->kind != STMT_DECLARE || stmt->target->var->is_temporary)
        PUSH(*out, stmt);
}

/* Statements are analysed one at a time, so an address that one leaves in a variable is lost to the next. Without its
 * declaration, the passes do not see through such a variable either. */
VarList escaping_variables(const Function *function) {
    Block body =
        rewrite_block(&(Rewriter){NULL, NULL, hide_declaration}, without_compute_calls(make_atomic(function->body)));
    return addressed_variables(normalise(body));
}

bool is_in_memory(const Planner *p, const Var *var) {
    return var->storage == STORAGE_GLOBAL ||
           (var->storage == STORAGE_LOCAL && (is_aggregate(var->type) || CONTAINS(p->escaping, var)));
}

const Var *address_variable(Planner *p, const Var *var) {
    if (!map_get(&p->addresses, var))
        map_set(&p->addresses, var,
                NEW(Var, .name = var->name, .type = pointer_type(), .span = var->span, .object = var));
    return map_get(&p->addresses, var);
}

const Var *in_host_memory(Planner *p, const Var *var) {
    if (var->storage == STORAGE_CONSTANT && !map_get(&p->twins, var)) {
        Var *twin = duplicate(var, sizeof *var);
        twin->storage = STORAGE_GLOBAL;
        map_set(&p->twins, var, twin);
    }
    return var->storage == STORAGE_CONSTANT ? map_get(&p->twins, var) : var;
}

/* A pointer to a constant may meet one that the host made, so it must be the same. */
Block lift_variables(Planner *p, Block code) {
    VarList mentioned = mentioned_variables(code), declared = declared_variables(code),
            addressed = addressed_variables(code);
    Table places = {0};
    FOR_EACH (var, mentioned) {
        bool is_pointed_to = var->storage == STORAGE_CONSTANT && var->naming != NAMED_NOWHERE &&
                             var->naming != NAMED_IN_FUNCTION && CONTAINS(addressed, var);
        if (is_pointed_to || (is_in_memory(p, var) &&
                              (var->storage == STORAGE_GLOBAL || (!CONTAINS(declared, var) && !var->is_temporary))))
            map_set(
                &places, var,
                deref(variable(address_variable(p, in_host_memory(p, var))), var->type, var->type->align, var->name));
    }
    return substitute(&places, code);
}

const Var *find_unnameable(Block code) {
    VarList mentioned = mentioned_variables(code), declared = declared_variables(code);
    FOR_EACH (var, mentioned)
        if (var->storage == STORAGE_GLOBAL && !var->value && (var->naming == NAMED_NOWHERE || CONTAINS(declared, var)))
            return var;
    return NULL;
}

/* Helpers have names of their own for a struct, but not for its member. */
static const char *last_name(const char *name) {
    const char *start = name + strlen(name);
    while (start > name && start[-1] != '.' && start[-1] != '>')
        start--;
    return start;
}

static const char *pointer_name(const Expr *pointer) {
    pointer = root_pointer(pointer);
    if (pointer->kind == EXPR_MEMBER)
        return part_of(operand(pointer, 0)->type, pointer->integer).name;
    if (pointer->kind == EXPR_ELEMENT || pointer->kind == EXPR_ADDRESS)
        return pointer_name(operand(pointer, 0));
    return pointer->var ? pointer->var->name : pointer->name ? last_name(pointer->name) : "";
}

/* By name alone: at the call, extents go by address. This only keeps one array's extent from being taken for another's.
 */
void find_extents(Planner *p) {
    Block all = all_statements(p->function->source->function->body);
    for (int before = -1; before != p->extents.count;) {
        before = p->extents.count;
        FOR_EACH (stmt, all) {
            bool copies = stmt->kind == STMT_ASSIGN && stmt->value->type == pointer_type() &&
                          is_listed(p->extents, pointer_name(stmt->value));
            bool is_sized = stmt->kind == STMT_DECLARE && stmt->target->var->is_sized_array;
            const char *name = stmt->kind == STMT_EXTENT ? pointer_name(stmt->arguments.items[0])
                               : copies || is_sized      ? pointer_name(stmt->target)
                                                         : "";
            if (*name && !is_listed(p->extents, name))
                PUSH(p->extents, name);
        }
    }
}

bool has_extent(const Planner *p, const Atom *base) {
    if (base->kind == ATOM_SELECT)
        return base_of(base->a) && base_of(base->b) && has_extent(p, base_of(base->a)) &&
               has_extent(p, base_of(base->b));
    const char *name = base->name ? last_name(base->name) : "";
    return is_listed(p->extents, format("%.*s", (int)strcspn(name, "["), name));
}
