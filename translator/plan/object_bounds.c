/* --check: where an object begins and how large it is, for an access that is known to be to that one. */
#include "ir/device.h"
#include "plan/checks.h"

static Bounds *bounds_for(Assembly *a, const void *thing, const char *name) {
    if (!map_get(&a->bounds, thing))
        map_set(&a->bounds, thing,
                NEW(Bounds, variable(new_temporary(format("%s_begin", name), pointer_type(), (Span){0})),
                    variable(new_temporary(format("%s_bytes", name), int64_type(), (Span){0}))));
    return map_get(&a->bounds, thing);
}

static void set_bounds(const Bounds *bounds, const Expr *begin, const Expr *bytes, Block *out) {
    PUSH(*out, declare(bounds->begin->var));
    PUSH(*out, declare(bounds->bytes->var));
    PUSH(*out, assign(bounds->begin, begin));
    PUSH(*out, assign(bounds->bytes, convert(bytes, int64_type())));
}

void keep_promise(Assembly *a, const Stmt *stmt, const Stmt *original, Block *out) {
    if (a->c->planner->plan->options.check && stmt->arguments.count)
        set_bounds(bounds_for(a, original, "extent"), stmt->arguments.items[0], stmt->arguments.items[1], out);
}

static void note_allocation(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    PUSH(*out, stmt);
    if (is_device(stmt, DEVICE_ALLOCATE) && !stmt->target->var->is_temporary)
        set_bounds(bounds_for(context, stmt->target->var, stmt->target->var->name), stmt->target,
                   stmt->arguments.items[0], out);
}

Block with_allocations_noted(Assembly *a, Block code) {
    return rewrite_block(&(Rewriter){a, NULL, note_allocation}, code);
}

Bounds bounds_of_variable(const Assembly *a, const Var *var) {
    const Expr *bytes = integer_constant(int64_type(), var->type->size);
    if (var->type->length == LENGTH_AT_LAUNCH)
        bytes = binary(OP_MULTIPLY, convert(shared_variable(a->nest, var)->length, int64_type()),
                       integer_constant(int64_type(), var->type->element->size));
    return (Bounds){address_of(variable(var)), bytes};
}

/* Only the call knows what was declared for a pointer. */
static Bounds declared_bounds(Assembly *a, Atom *base) {
    if (!map_get(&a->bounds, base)) {
        CheckedExtent extent = {atom_poly(base), new_argument(a, "extent_begin", pointer_type(), -1, false),
                                new_argument(a, "extent_bytes", int64_type(), -1, false)};
        PUSH(a->nest->checked_extents, extent);
        map_set(&a->bounds, base, NEW(Bounds, variable(extent.begin), variable(extent.bytes)));
    }
    return *(Bounds *)map_get(&a->bounds, base);
}

Bounds bounds_of_base(Assembly *a, Atom *base) {
    if (known_size(host_object_of(base)))
        return (Bounds){variable(base->var), integer_constant(int64_type(), known_size(host_object_of(base)))};
    /* A pointer with no extent may lie within another's. A function that declares none goes by its caller's. */
    const Planner *p = a->c->planner;
    bool may_have_one = !base->loop && (!p->extents.count || has_extent(p, base));
    return may_have_one ? declared_bounds(a, base) : (Bounds){0};
}

/* A base with no type stands for any of the thread's variables, and a pointer for the block that it was given. */
static Bounds bounds_in_frame(Assembly *a, const Var *var) {
    if (map_get(&a->bounds, var))
        return *bounds_for(a, var, var->name);
    return var->type && var->type != pointer_type() ? bounds_of_variable(a, var) : (Bounds){0};
}

Bounds bounds_of_access(Assembly *a, const Access *access) {
    if (is_in_frame(access))
        return bounds_in_frame(a, access->base->var);
    if (access->promise && map_get(&a->bounds, access->promise))
        return *bounds_for(a, access->promise, "extent");
    return bounds_of_base(a, access->base);
}
