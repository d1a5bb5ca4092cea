/* Declares as extents the memory that a kernel may come to by pointers which the analysis cannot follow: the program's
 * own objects, and what a grid kernel promises in its body. */
#include "plan/assembly.h"

static bool chases_pointers(const Nest *nest) {
    FOR_EACH (box, nest->footprint.boxes)
        if (!box->access->is_on_host && (!box->access->base || !has_bounds(box)))
            return true;
    return false;
}

static bool has_name(const Var *object) {
    return object->naming == NAMED_IN_FILE || object->naming == NAMED_BY_LINKER || object->naming == NAMED_BY_SECTION;
}

/* A string or compound literal has no name, but the initialiser shows where a pointer to it is. */
static void add_literals(Nest *nest, const Poly *address, const Expr *value) {
    if (value->kind == EXPR_COMPOSE)
        FOR_EACH (each, value->operands)
            add_literals(nest, shifted(address, part_of(value->type, each_at).offset), each);
    const Var *literal = value->kind == EXPR_ADDRESS ? operand(value, 0)->var : NULL;
    if (!literal || has_name(literal) || literal->type->size == 0)
        return;
    const Poly *pointer = atom_poly(intern_atom((Atom){.kind = ATOM_LOAD, .a = address, .type = pointer_type()}));
    PUSH(nest->reachable, (Reachable){pointer, constant(literal->type->size)});
    if (literal->initial)
        add_literals(nest, pointer, literal->initial);
}

/* A global pointer that never changes leads into the object that it starts with. */
static void bound_by_target(const Nest *nest, const Var *pointer) {
    if (pointer->type != pointer_type() || !pointer->never_changes || pointer->targets.count != 1 ||
        !known_size(pointer->targets.items[0]))
        return;
    FOR_EACH (box, nest->footprint.boxes)
        box->takes_extent |=
            !has_bounds(box) && box->access->base && !box->access->table && equal(box->name, pointer->name);
}

static void add_objects(Assembly *a) {
    VarList objects = {0}, mentioned = mentioned_variables(a->c->subject.code),
            before = mentioned_variables(a->c->subject.prologue);
    FOR_EACH (var, before)
        ADD_ONCE(mentioned, var);
    FOR_EACH (var, mentioned)
        if (var->object && var->object->storage == STORAGE_GLOBAL)
            PUSH(objects, var->object);
    FOR_EACH (object, objects) {
        FOR_EACH (target, object->targets)
            if (has_name(target))
                ADD_ONCE(objects, in_host_memory(a->c->planner, target));
        const Var *address = address_variable(a->c->planner, object);
        const Poly *pointer = settled_value(a->c->run, address);
        ADD_ONCE(a->nest->footprint.inputs, address);
        if (known_size(object))
            PUSH(a->nest->reachable, (Reachable){pointer, constant(known_size(object))});
        if (object->initial)
            add_literals(a->nest, pointer, object->initial);
        bound_by_target(a->nest, object);
        a->nest->knows_targets |= object->targets.count > 0;
    }
}

void plan_reachable(Assembly *a) {
    FOR_EACH (promise, a->c->run->promises)
        if (a->nest->grid && promise.pointer && promise.bytes && !promise.pointer->loop && !promise.bytes->loop)
            PUSH(a->nest->reachable, (Reachable){promise.pointer, promise.bytes});
    if (chases_pointers(a->nest))
        add_objects(a);
}
