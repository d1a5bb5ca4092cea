/* _Atomic objects, and the steps that atomic built-ins are made of. A device's atomics work on integers and floats, so
 * any other value travels as its bits. */
#include "front/atomics.h"
#include "ir/bits.h"

bool can_be_atomic(const Type *type) {
    return type->size > 0 && type->size <= 8 && (type->size & (type->size - 1)) == 0;
}

static const Type *carrier_of(const Type *type) {
    bool is_number = type->kind == TYPE_INTEGER || (type->kind == TYPE_FLOAT && !is_half(type));
    return is_number ? type : integer_type(type->size, false);
}

const Expr *atomic_step(Lowering *l, Atomic object, AtomicOp op, const Expr *value, const Expr *expected) {
    const Type *carrier = carrier_of(object.type);
    value = value ? reinterpret(l, value, carrier) : zero_of(carrier);
    expected = expected ? reinterpret(l, expected, carrier) : NULL;
    const Expr *old = new_local(l, "old", carrier, object.span);
    Stmt *stmt = atomic_stmt(op, old, object.pointer, value, expected, object.name, object.span);
    stmt->is_ordered = object.is_ordered;
    emit(l, stmt);
    return value_at(old, 0, object.type);
}

const Expr *have_same_bits(Lowering *l, const Expr *a, const Expr *b) {
    const Type *bits = integer_type(a->type->size, false);
    return arithmetic(l, OP_EQUAL, reinterpret(l, a, bits), reinterpret(l, b, bits));
}

const Expr *update_by_swapping(Lowering *l, Atomic object, NextValue next, const void *context) {
    object.pointer = snapshot(l, object.pointer, "object");
    const Expr *old = snapshot(l, atomic_step(l, object, ATOMIC_LOAD, NULL, NULL), "old");
    Stmt *loop = NEW(Stmt, .kind = STMT_LOOP, .span = object.span);
    Block *out = l->out;
    l->out = &loop->other;
    const Expr *found =
        atomic_step(l, object, ATOMIC_SWAP_IF, convert_value(l, next(l, old, context), object.type), old);
    loop->value = unary(OP_NOT, have_same_bits(l, found, old));
    PUSH(loop->body, assign(old, found));
    l->out = out;
    emit(l, loop);
    return old;
}

const Expr *atomic_addend(const Expr *value, const Type *type, bool subtracts) {
    if (type->kind == TYPE_FLOAT)
        return subtracts ? unary(OP_NEGATE, value) : value;
    value = convert(value, integer_type(type->size == 8 ? 8 : 4, false));
    return convert(subtracts ? unary(OP_NEGATE, value) : value, type);
}

static Atomic atomic_object(const Expr *place) {
    const char *name = place->kind == EXPR_VARIABLE ? place->var->name : place->name;
    return (Atomic){address_of(place), place->type, name, place->span, true};
}

const Expr *load_atomic_object(Lowering *l, const Expr *place) {
    return atomic_step(l, atomic_object(place), ATOMIC_LOAD, NULL, NULL);
}

void store_atomic_object(Lowering *l, const Expr *place, const Expr *value) {
    atomic_step(l, atomic_object(place), ATOMIC_EXCHANGE, value, NULL);
}

/* Whether the operator gives the same bits when it works in the object's own type. */
static bool stays_in_type(const Type *type, const Expr *operand_value) {
    if (type->kind == TYPE_FLOAT)
        return !is_half(type) && (operand_value->type == type || operand_value->type->kind == TYPE_INTEGER);
    return type->kind == TYPE_INTEGER &&
           (operand_value->type->kind == TYPE_INTEGER || operand_value->type == bool_type());
}

const Expr *update_atomic_object(Lowering *l, const Expr *place, Op op, const Expr *value, NextValue next,
                                 const void *context) {
    Atomic object = atomic_object(place);
    if (!stays_in_type(object.type, value))
        return update_by_swapping(l, object, next, context);
    value = convert(value, object.type);
    switch (op) {
    case OP_ADD:
    case OP_SUBTRACT: return atomic_step(l, object, ATOMIC_ADD, atomic_addend(value, object.type, op != OP_ADD), NULL);
    case OP_BIT_AND: return atomic_step(l, object, ATOMIC_AND, value, NULL);
    case OP_BIT_OR: return atomic_step(l, object, ATOMIC_OR, value, NULL);
    case OP_BIT_XOR: return atomic_step(l, object, ATOMIC_XOR, value, NULL);
    default: return update_by_swapping(l, object, next, context);
    }
}
