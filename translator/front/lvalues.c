/* Reading and writing an object, which may be a bit-field or atomic. */
#include "front/lower.h"
#include "ir/bits.h"
#include "ir/walk.h"

static const Expr *bit_field_value(Lvalue field, const Expr *bits) {
    const Type *word = integer_type(bits->type->size, true);
    const Expr *unused = integer_constant(int32_type(), 8 * word->size - field.width);
    if (field.type->is_signed && !is_constant(unused, 0))
        bits = binary(OP_SHIFT_RIGHT, convert(binary(OP_SHIFT_LEFT, bits, unused), word), unused);
    return convert(bits, field.type);
}

const Expr *read_lvalue(Lowering *l, Lvalue object) {
    if (object.width)
        return bit_field_value(object, bits_at(object.place, object.bit, object.width));
    return object.is_atomic ? load_atomic_object(l, object.place) : object.place;
}

const Expr *as_operand(Lvalue object, const Expr *value) {
    if (!object.width || object.width > 32)
        return value;
    return convert(value, integer_type(4, object.width < 32 || object.type->is_signed));
}

static void store_bit_field(Lowering *l, Lvalue field, const Expr *value) {
    Block stores = {0};
    store_bits(&stores, field.place, field.bit, field.width, value);
    FOR_EACH (stmt, stores) {
        Stmt *copy = copy_stmt(stmt);
        copy->is_partial = stmt->kind == STMT_ASSIGN && stmt->target->kind != EXPR_VARIABLE;
        emit(l, copy);
    }
}

const Expr *write_lvalue(Lowering *l, Lvalue object, const Expr *value, bool value_is_used) {
    value = convert_value(l, value, object.type);
    if (value_is_used)
        value = snapshot(l, value, "stored");
    if (object.width) {
        store_bit_field(l, object, value);
        return bit_field_value(object, bits_at(value, 0, object.width));
    }
    if (object.is_atomic)
        store_atomic_object(l, object.place, value);
    else
        emit(l, assign(object.place, value));
    return value;
}
