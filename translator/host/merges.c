#include "host/merges.h"

#include "analysis/dependence.h"
#include "analysis/updates.h"
#include "ir/device.h"

static const char *const merged_atomics[] = {
    [ATOMIC_ADD] = "KILN_RT_ADD", [ATOMIC_MIN] = "KILN_RT_MIN", [ATOMIC_MAX] = "KILN_RT_MAX",
    [ATOMIC_AND] = "KILN_RT_AND", [ATOMIC_OR] = "KILN_RT_OR",   [ATOMIC_XOR] = "KILN_RT_XOR"};

/* A product is left out, since what one copy contributed cannot be told from its result. */
static const char *merged_update(Op op) {
    return op == OP_ADD       ? merged_atomics[ATOMIC_ADD]
           : op == OP_BIT_AND ? merged_atomics[ATOMIC_AND]
           : op == OP_BIT_OR  ? merged_atomics[ATOMIC_OR]
           : op == OP_BIT_XOR ? merged_atomics[ATOMIC_XOR]
                              : NULL;
}

/* Null unless the order does not matter, and the kernel learns nothing by it. */
static const char *operation_of(const Access *access) {
    const Stmt *stmt = access->stmt;
    if (access->bins)
        return merged_update(as_update(stmt)->op);
    return access->expr->is_atomic && !stmt->target && stmt->variant <= ATOMIC_XOR ? merged_atomics[stmt->variant]
                                                                                   : NULL;
}

static bool are_apart(const Access *a, const Access *b) {
    int64_t distance = 0;
    if (a->base == b->base && a->offset && b->offset && !a->table && !a->offset->loop &&
        is_number(minus(a->offset, b->offset), &distance))
        return distance >= b->size || -distance >= a->size;
    return are_different_members(a, b);
}

static bool is_updated_alike(const Footprint *footprint, const Access *access) {
    FOR_EACH (box, footprint->boxes) {
        const Access *other = box->access;
        if (other->family == access->family && !are_apart(access, other) &&
            (operation_of(other) != operation_of(access) || other->expr->type != access->expr->type))
            return false;
    }
    return true;
}

const char *merge_flags(const Footprint *footprint, const Access *access) {
    const Type *type = access->expr->type;
    bool is_number = type->kind == TYPE_INTEGER || (type->kind == TYPE_FLOAT && !is_half(type));
    if (!access->base || !is_number || type->size > 8 || !operation_of(access) || !is_updated_alike(footprint, access))
        return "";
    const char *kind = type->kind == TYPE_FLOAT ? "KILN_RT_FLOAT"
                       : type->is_signed        ? "KILN_RT_SIGNED"
                                                : "KILN_RT_UNSIGNED";
    return format(" | KILN_RT_MERGED(%s, %s, %ld)", operation_of(access), kind, type->size);
}
