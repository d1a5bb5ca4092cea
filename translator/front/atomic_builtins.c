/* The built-ins behind <stdatomic.h>, and those that start with __atomic_ and __sync_. */
#include "front/atomics.h"

#include <string.h>

typedef struct {
    Lowering *l;
    Atomic object;
    ExprList values;  /* the operands after the pointer, without the orders */
    bool is_indirect; /* the values are behind pointers */
} Use;

static const Expr *given(const Use *u, int index) {
    if (index < 0 || index >= u->values.count)
        internal_error(u->object.span, "this atomic operation lacks an operand");
    return u->values.items[index];
}

static const Expr *at_pointer(const Use *u, int index) {
    return at(u->object.span, deref(given(u, index), u->object.type, u->object.type->align, NULL));
}

static const Expr *value_of(const Use *u, int index) {
    const Expr *value = u->is_indirect ? at_pointer(u, index) : given(u, index);
    return snapshot(u->l, convert_value(u->l, value, u->object.type), "operand");
}

static const Expr *give(const Use *u, const Expr *old) {
    if (!u->is_indirect)
        return old;
    emit(u->l, assign(at_pointer(u, u->values.count - 1), old));
    return zero_of(int32_type());
}

static const Expr *compare_and_exchange(const Use *u) {
    Lowering *l = u->l;
    const Expr *expected = snapshot(l, at_pointer(u, 0), "expected");
    const Expr *found = atomic_step(l, u->object, ATOMIC_SWAP_IF, value_of(u, 1), expected);
    const Expr *is_done = snapshot(l, have_same_bits(l, found, expected), "exchanged");
    emit(l, if_else(unary(OP_NOT, is_done), block_of(assign(at_pointer(u, 0), found)), (Block){0}));
    return is_done;
}

static const Expr *compare_and_swap(const Use *u, bool gives_old) {
    const Expr *expected = value_of(u, 0),
               *found = atomic_step(u->l, u->object, ATOMIC_SWAP_IF, value_of(u, 1), expected);
    return gives_old ? found : have_same_bits(u->l, found, expected);
}

static const Expr *not_both(Lowering *l, const Expr *old, const void *value) {
    return convert(unary(OP_COMPLEMENT, arithmetic(l, OP_BIT_AND, old, value)), old->type);
}

/* Such as fetch_add, add_fetch, fetch_and_add and add_and_fetch. A pointer moves by bytes. */
static const Expr *fetch(Use *u, const char *name) {
    static const char *const names[] = {[ATOMIC_ADD] = "add", [ATOMIC_MIN] = "min", [ATOMIC_MAX] = "max",
                                        [ATOMIC_AND] = "and", [ATOMIC_OR] = "or",   [ATOMIC_XOR] = "xor"};
    bool gives_old = starts_with(name, "fetch_");
    name = gives_old ? strrchr(name, '_') + 1 : format("%.*s", (int)strcspn(name, "_"), name);
    const Type *type = u->object.type;
    if (is_aggregate(type) || is_half(type))
        return NULL;
    if (type->kind == TYPE_POINTER || type->kind == TYPE_BOOL)
        u->object.type = integer_type(type->size, false);
    const Expr *value = value_of(u, 0);
    if (equal(name, "nand")) {
        const Expr *old = update_by_swapping(u->l, u->object, not_both, value);
        return gives_old ? old : not_both(u->l, old, value);
    }
    if (equal(name, "sub"))
        name = "add", value = atomic_addend(value, u->object.type, true);
    for (int op = 0; op < COUNT_OF(names); op++)
        if (equal(name, names[op])) {
            const Expr *old = atomic_step(u->l, u->object, (AtomicOp)op, value, NULL);
            return gives_old ? old : atomic_result((AtomicOp)op, old, value, NULL);
        }
    return NULL;
}

static const Expr *lower_operation(Use *u, const char *name) {
    Lowering *l = u->l;
    if (is_among(name, "load load_n"))
        return give(u, atomic_step(l, u->object, ATOMIC_LOAD, NULL, NULL));
    if (is_among(name, "exchange exchange_n lock_test_and_set swap"))
        return give(u, atomic_step(l, u->object, ATOMIC_EXCHANGE, value_of(u, 0), NULL));
    if (starts_with(name, "compare_exchange"))
        return compare_and_exchange(u);
    if (ends_with(name, "_compare_and_swap"))
        return compare_and_swap(u, starts_with(name, "val_"));
    if (equal(name, "test_and_set"))
        return atomic_step(l, u->object, ATOMIC_EXCHANGE, integer_constant(u->object.type, 1), NULL);
    if (equal(name, "init"))
        emit(l,
             assign(at(u->object.span, deref(u->object.pointer, u->object.type, u->object.type->align, u->object.name)),
                    value_of(u, 0)));
    else if (is_among(name, "store store_n"))
        atomic_step(l, u->object, ATOMIC_EXCHANGE, value_of(u, 0), NULL);
    else if (is_among(name, "clear lock_release"))
        atomic_step(l, u->object, ATOMIC_EXCHANGE, zero_of(u->object.type), NULL);
    else
        return strstr(name, "fetch") ? fetch(u, name) : NULL;
    return zero_of(int32_type());
}

/* clang keeps them in this order: the pointer, the order, a value, the order on failure, a value, whether it is weak.
 */
static bool is_order(const char *family, const char *name, int position) {
    return !equal(family, "__sync_") && !equal(name, "init") &&
           (position == 1 || (position == 3 && starts_with(name, "compare_exchange")));
}

static void read_operands(Use *u, const char *family, const char *name, CursorList operands) {
    u->object.pointer = lower_value(u->l, operands.items[0]);
    u->object.is_ordered = equal(family, "__sync_");
    for (int i = 1; i < operands.count; i++) {
        const Expr *value = lower_value(u->l, operands.items[i]);
        if (is_order(family, name, i))
            u->object.is_ordered |= !is_constant(value, __ATOMIC_RELAXED);
        else
            PUSH(u->values, value);
    }
}

static const Expr *lower_on_object(Lowering *l, CXCursor cursor, const char *family, const char *name,
                                   CursorList operands) {
    CXType pointer = type_of_cursor(operands.items[0]);
    if (!is_pointer_value(pointer))
        return NULL;
    const Type *type =
        is_among(name, "test_and_set clear") ? integer_type(1, false) : object_type(l->front, pointee_of(pointer));
    if (!can_be_atomic(type))
        return unsupported(l, cursor, "no device has atomic operations on %ld bytes", type->size);
    if (type == pointer_type() && equal(family, "__c11_atomic_") && starts_with(name, "fetch_"))
        return unsupported(l, cursor, "gcc moves a pointer by bytes here and clang by elements; use += or -=");
    Use u = {l,
             {.type = type, .name = describe_place(operands.items[0]), .span = span_of(cursor)},
             .is_indirect = equal(family, "__atomic_") && is_among(name, "load store exchange compare_exchange")};
    read_operands(&u, family, name, operands);
    const Expr *value = lower_operation(&u, name);
    if (!value)
        return unsupported(l, cursor, "this atomic operation is not supported in kernels");
    return type_of_cursor(cursor).kind == CXType_Void
               ? zero_of(int32_type())
               : convert_value(l, value, value_type(l->front, type_of_cursor(cursor)));
}

static const Expr *lower_fence(Lowering *l, CXCursor cursor, CursorList operands, bool is_between_threads) {
    bool is_relaxed = operands.count && is_constant(lower_value(l, operands.items[0]), __ATOMIC_RELAXED);
    if (is_between_threads && !is_relaxed)
        emit(l, device_stmt(DEVICE_FENCE, 0, NULL, (ExprList){0}, span_of(cursor)));
    return zero_of(int32_type());
}

/* clang names each __sync_ function by its operand's size. */
static const char *without_size(const char *name) {
    const char *last = strrchr(name, '_');
    return last && is_among(last + 1, "1 2 4 8 16") ? format("%.*s", (int)(last - name), name) : name;
}

const Expr *lower_atomic_builtin(Lowering *l, CXCursor cursor, const char *name, CursorList operands) {
    static const char *const families[] = {"__c11_atomic_", "__atomic_", "__sync_"};
    for (int i = 0; i < COUNT_OF(families); i++) {
        if (!starts_with(name, families[i]))
            continue;
        name = without_size(name + strlen(families[i]));
        if (is_among(name, "thread_fence signal_fence synchronize"))
            return lower_fence(l, cursor, operands, !equal(name, "signal_fence"));
        if (ends_with(name, "_lock_free"))
            return evaluate_constant(cursor, bool_type());
        return operands.count ? lower_on_object(l, cursor, families[i], name, operands) : NULL;
    }
    return NULL;
}
