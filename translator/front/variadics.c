/* Helpers with a varying number of arguments. The caller packs the extra ones into a local, 8 bytes to a slot, and
 * passes its address last. A va_list holds a pointer to the next slot. The host's own is laid out otherwise, so the two
 * must never meet: a compute function's va_list stays with the host. */
#include "front/lower.h"

enum { SLOT = 8 };

bool is_va_list(CXType type) {
    while (is_pointer_value(type))
        type = pointee_of(type);
    return type.kind == CXType_Record && is_among(name_of(clang_getTypeDeclaration(type)), "__va_list_tag __va_list");
}

FieldList va_list_fields(void) {
    FieldList fields = {0};
    PUSH(fields, (Field){"next", pointer_type(), 0});
    return fields;
}

ExprList with_rest_packed(Lowering *l, ExprList arguments, int fixed_count, Span span) {
    ExprList packed = list_of_exprs(arguments.items, fixed_count), values = {0};
    FieldList slots = {0};
    int64_t size = 0;
    for (int i = fixed_count; i < arguments.count; i++) {
        const Expr *value = promote(arguments.items[i]);
        /* People pass 0 for a null pointer, and get away with it. */
        value = is_constant(value, 0) && value->type->size < SLOT ? zero_of(int64_type()) : value;
        PUSH(values, value);
        PUSH(slots, (Field){format("argument%d", i), value->type, size});
        size += round_up(value->type->size, SLOT);
    }
    const Expr *all = compose(record_type("arguments", slots, size, SLOT), values);
    PUSH(packed, size ? address_of(snapshot(l, at(span, all), "arguments")) : zero_of(pointer_type()));
    return packed;
}

/* On some machines a va_list is an array, and on others a struct that the built-ins take by reference. */
static const Expr *next_slot_of(Lowering *l, CXCursor list) {
    CXType type = type_of_cursor(list);
    if (type.kind == CXType_Record)
        return member(lower_place(l, bare(list)), 0);
    const Type *record = object_type(l->front, pointee_of(type));
    return member(deref(lower_value(l, list), record, SLOT, describe_place(list)), 0);
}

static bool stays_with_host(const Lowering *l, CXCursor list) {
    return !l->function || l->function->is_compute || !is_va_list(type_of_cursor(list));
}

static const Expr *host_va_list(Lowering *l, CXCursor cursor) {
    return unsupported(l, cursor, "only a helper's own va_list can be used in a kernel");
}

const Expr *lower_va_arg(Lowering *l, CXCursor cursor) {
    CXCursor list = last_operand(cursor);
    if (stays_with_host(l, list))
        return host_va_list(l, cursor);
    const Type *type = value_type(l->front, type_of_cursor(cursor));
    const Expr *next = next_slot_of(l, list);
    const Expr *value =
        snapshot(l, at(span_of(cursor), deref(next, type, type->align < SLOT ? type->align : SLOT, "the arguments")),
                 "argument");
    emit(l, assign(next, offset_bytes(next, round_up(type->size, SLOT))));
    return value;
}

const Expr *lower_va_builtin(Lowering *l, CXCursor cursor, const char *name) {
    if (!is_among(name, "va_start c23_va_start va_copy va_end"))
        return NULL;
    CXCursor list = clang_Cursor_getArgument(cursor, 0);
    if (stays_with_host(l, list))
        return host_va_list(l, cursor);
    const Expr *next = next_slot_of(l, list);
    if (equal(name, "va_copy"))
        emit(l, assign(next, next_slot_of(l, clang_Cursor_getArgument(cursor, 1))));
    else if (!equal(name, "va_end"))
        emit(l, assign(next, variable(LAST(l->function->parameters))));
    return zero_of(int32_type());
}
