/* Expressions that designate objects. */
#include "front/calls.h"
#include "ir/walk.h"

bool is_place(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_DeclRefExpr: {
        enum CXCursorKind kind = clang_getCursorReferenced(cursor).kind;
        return kind == CXCursor_VarDecl || kind == CXCursor_ParmDecl;
    }
    case CXCursor_UnaryOperator: {
        enum CXUnaryOperatorKind op = clang_getCursorUnaryOperatorKind(cursor);
        return op == CXUnaryOperator_Deref || op == CXUnaryOperator_Real || op == CXUnaryOperator_Imag;
    }
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_CompoundLiteralExpr:
    case CXCursor_StringLiteral: return true;
    default: return false;
    }
}

static const Expr *unsupported_place(Lowering *l, CXCursor cursor, const char *reason) {
    unsupported(l, cursor, "%s", reason);
    return new_local(l, "unknown", object_type(l->front, type_of_cursor(cursor)), span_of(cursor));
}

const char *describe_place(CXCursor cursor) {
    cursor = bare(cursor);
    if (cursor.kind == CXCursor_DeclRefExpr)
        return name_of(cursor);
    CursorList operands = operands_of(cursor);
    if (cursor.kind == CXCursor_MemberRefExpr && operands.count) {
        const char *whole = describe_place(operands.items[0]);
        return format("%s%s%s", whole ? whole : "", is_pointer_value(type_of_cursor(operands.items[0])) ? "->" : ".",
                      name_of(cursor));
    }
    FOR_EACH (each, operands)
        if (is_pointer_value(type_of_cursor(each)) || cursor.kind == CXCursor_UnaryOperator)
            return describe_place(each);
    return NULL;
}

static const Expr *object_at(Lowering *l, const Expr *pointer, CXType type, CXCursor cursor) {
    int64_t align = clang_Type_getAlignOf(type);
    return deref(pointer, object_type(l->front, type), align > 0 ? (int)align : 1, describe_place(cursor));
}

const Expr *addressable(Lowering *l, const Expr *value) {
    return value->kind == EXPR_DEREF || root_variable(value) ? value : define_temporary(l->out, "value", value);
}

static const Expr *as_index(Lowering *l, const Expr *count) {
    return is_aggregate(count->type) ? convert_value(l, count, int64_type()) : promote(count);
}

const Expr *advance_pointer(Lowering *l, CXCursor pointer_cursor, const Expr *pointer, const Expr *count) {
    const Expr *size = size_in_bytes(l, pointer_cursor, pointee_of(type_of_cursor(pointer_cursor)));
    if (!size) {
        unsupported(l, pointer_cursor, "the size of what this points to cannot be worked out");
        return pointer;
    }
    if (size->kind == EXPR_CONSTANT)
        return offset(pointer, as_index(l, count), size->integer);
    return offset(pointer, binary(OP_MULTIPLY, convert_value(l, count, int64_type()), size), 1);
}

bool is_array_object(CXCursor cursor) {
    return is_place(cursor) && type_of_cursor(cursor).kind == CXType_ConstantArray &&
           !has_variable_size(type_of_cursor(cursor)) &&
           (cursor.kind != CXCursor_DeclRefExpr || clang_getCursorReferenced(cursor).kind != CXCursor_ParmDecl);
}

/* People walk a matrix as one flat array from `m[0]`, but from no other row. */
static const Expr *element_within(CXCursor row, const Expr *array, const Expr *position) {
    const Expr *place = element(array, position);
    bool is_flat = row.kind == CXCursor_ArraySubscriptExpr && has_only_constants(last_operand(row));
    if (array->kind != EXPR_DEREF || position->kind == EXPR_CONSTANT || !is_array_object(row) || is_flat ||
        may_run_on(row))
        return place;
    Expr *pointer = duplicate(operand(place, 0), sizeof *pointer);
    pointer->row_bytes = array->type->size;
    return at(place->span, deref(pointer, place->type, place->align, place->name));
}

/* An element of a variable counts in 32 bits, and --check must not take 2^32 for 0. checks.c knows this form. */
static const Expr *held_to_32_bits(const Expr *position) {
    const Expr *fits = binary(OP_EQUAL, convert(convert(position, int32_type()), position->type), position);
    return select_between(fits, position, integer_constant(position->type, INT32_MAX));
}

static const Expr *lower_element(Lowering *l, CXCursor cursor, CXCursor base, CXCursor index, const Expr **position) {
    if (is_array_object(bare(base)) || type_of_cursor(base).kind == CXType_Vector) {
        const Expr *array = lower_place(l, is_array(type_of_cursor(bare(base))) ? bare(base) : base);
        *position = as_index(l, lower_value(l, index));
        if (array->kind == EXPR_COMPOSE)
            array = snapshot(l, array, "list");
        /* EXPR_ELEMENT counts in 32 bits. */
        bool is_short = array->type->length > 0 && array->type->length <= INT32_MAX;
        bool is_wide = l->front->options->check && (*position)->type->size > 4 && array->kind != EXPR_DEREF;
        const Var *var = root_variable(array);
        if (array->kind == EXPR_DEREF || (is_short && !(is_wide && var && var->storage == STORAGE_GLOBAL)))
            return element_within(bare(base), array, is_wide ? held_to_32_bits(*position) : *position);
        return object_at(l, advance_pointer(l, base, address_of(array), *position), clang_getCursorType(cursor),
                         cursor);
    }
    const Expr *pointer = lower_value(l, base);
    *position = lower_value(l, index);
    return object_at(l, advance_pointer(l, base, pointer, *position), clang_getCursorType(cursor), cursor);
}

/* Of a row or a member, which an index may leave without leaving the whole. A member of length 1 may be the old way
 * to write a flexible one. */
static const Expr *inner_length(Lowering *l, CXCursor array, const Type *item) {
    CXType type = type_of_cursor(array);
    bool is_inner = array.kind == CXCursor_MemberRefExpr || array.kind == CXCursor_ArraySubscriptExpr;
    bool has_length = type.kind == CXType_VariableArray || clang_getArraySize(type) > 1;
    const Expr *bytes = is_inner && has_length && !has_variable_size(pointee_of(type)) && item->size > 0
                            ? size_in_bytes(l, array, type)
                            : NULL;
    return bytes ? binary(OP_DIVIDE, convert(bytes, int64_type()), integer_constant(int64_type(), item->size)) : NULL;
}

static const Expr *lower_subscript(Lowering *l, CXCursor cursor) {
    CursorList sides = operands_of(cursor);
    int base_at = is_pointer_value(type_of_cursor(sides.items[1]));
    CXCursor base = sides.items[base_at];
    const Expr *position = NULL, *place = lower_element(l, cursor, base, sides.items[1 - base_at], &position);
    const char *name = l->front->options->check && !is_aggregate(position->type) && !is_constant(position, 0)
                           ? describe_place(base)
                           : NULL;
    const Expr *length = name ? inner_length(l, bare(base), place->type) : NULL;
    if (!length)
        return place;
    return with_length(place, length, bare(base).kind == CXCursor_MemberRefExpr ? name : format("%s[]", name));
}

static const Expr *field_of(Lowering *l, const Expr *record, CXCursor field) {
    const Type *type = object_type(l->front, type_of_cursor(field));
    int64_t at_byte = clang_Cursor_getOffsetOfField(field) / 8;
    FOR_EACH (each, record->type->fields)
        if (each.offset == at_byte && each.type == type)
            return member(record, each_at);
    record = addressable(l, record);
    int align = align_at(record->kind == EXPR_DEREF ? record->align : record->type->align, at_byte);
    return deref(offset_bytes(address_of(record), at_byte), type, align, record->name);
}

/* The record that has the field as its own. libclang leaves out the unnamed structs and unions on the way. */
static const Expr *find_holder(Lowering *l, const Expr *record, CXType type, CXCursor wanted) {
    CursorList fields = fields_of(type);
    FOR_EACH (field, fields)
        if (clang_equalCursors(clang_getCanonicalCursor(field), clang_getCanonicalCursor(wanted)))
            return record;
    FOR_EACH (field, fields) {
        const Expr *found = clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type_of_cursor(field)))
                                ? find_holder(l, field_of(l, record, field), type_of_cursor(field), wanted)
                                : NULL;
        if (found)
            return found;
    }
    return NULL;
}

static const Expr *lower_holder(Lowering *l, CXCursor cursor) {
    CXCursor base = last_operand(cursor);
    CXType type = type_of_cursor(base);
    bool is_pointer = is_pointer_value(type);
    const Expr *record = is_pointer ? object_at(l, lower_value(l, base), pointee_of(type), base) : lower_place(l, base);
    return find_holder(l, record, is_pointer ? plain_type(pointee_of(type)) : type, clang_getCursorReferenced(cursor));
}

static const Expr *lower_member(Lowering *l, CXCursor cursor) {
    const Expr *holder = lower_holder(l, cursor);
    if (!holder)
        return unsupported_place(l, cursor, "this member cannot be found");
    const Expr *place = field_of(l, holder, clang_getCursorReferenced(cursor));
    return place->kind == EXPR_DEREF ? deref(operand(place, 0), place->type, place->align, describe_place(cursor))
                                     : place;
}

/* A table of pointers that generated C cannot name. Nothing takes its address, so a local with the same values will do.
 */
static bool is_read_from_copy(Lowering *l, const Var *var, CXCursor declaration) {
    return l->function && var->storage == STORAGE_GLOBAL && var->naming == NAMED_NOWHERE && var->initial &&
           !var->value && var->type->size <= LARGEST_CONSTANT && is_only_read(l->unit, declaration);
}

static const Expr *lower_variable(Lowering *l, CXCursor cursor) {
    CXCursor declaration = clang_getCursorReferenced(cursor);
    const Var *var = variable_for(l, declaration);
    if (is_read_from_copy(l, var, declaration))
        return define_temporary(l->out, var->name, var->initial);
    return var->is_sized_array ? object_at(l, variable(var), type_of_cursor(cursor), cursor) : variable(var);
}

static const Expr *lower_string(Lowering *l, CXCursor cursor) {
    Var *var = new_temporary("text", object_type(l->front, type_of_cursor(cursor)), span_of(cursor));
    var->storage = STORAGE_GLOBAL;
    var->value = string_contents(cursor, var->type);
    return variable(var);
}

/* One at file scope is an object of the host's that has no name. */
static const Expr *lower_compound_literal(Lowering *l, CXCursor cursor) {
    CXType type = type_of_cursor(cursor);
    const Expr *value = lower_initialiser(l, last_operand(cursor), type);
    if (l->function) {
        const Expr *object = new_local(l, "literal", value->type, span_of(cursor));
        emit(l, assign(object, value));
        return object;
    }
    Var *var = new_temporary("literal", value->type, span_of(cursor));
    var->storage = STORAGE_GLOBAL;
    var->never_changes = clang_isConstQualifiedType(type);
    var->initial = value;
    return variable(var);
}

static const Expr *lower_unary_place(Lowering *l, CXCursor cursor) {
    CXCursor inner = last_operand(cursor);
    enum CXUnaryOperatorKind op = clang_getCursorUnaryOperatorKind(cursor);
    if (op == CXUnaryOperator_Deref)
        return object_at(l, lower_value(l, inner), clang_getCursorType(cursor), cursor);
    const Expr *number = lower_place(l, inner);
    if (is_complex(number->type))
        return member(number, op == CXUnaryOperator_Imag);
    return op == CXUnaryOperator_Real ? number : zero_of(number->type);
}

static const Expr *lower_object(Lowering *l, CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_DeclRefExpr: return lower_variable(l, cursor);
    case CXCursor_ArraySubscriptExpr: return lower_subscript(l, cursor);
    case CXCursor_MemberRefExpr: return lower_member(l, cursor);
    case CXCursor_StringLiteral: return lower_string(l, cursor);
    case CXCursor_UnaryOperator: return lower_unary_place(l, cursor);
    default: return lower_compound_literal(l, cursor);
    }
}

static void note_if_volatile(Lowering *l, CXCursor cursor, const Expr *place) {
    const Var *var = root_variable(place);
    if (clang_isVolatileQualifiedType(type_of_cursor(cursor)) && (!var || var->storage == STORAGE_GLOBAL))
        emit(l, NEW(Stmt, .kind = STMT_OPAQUE, .span = place->span, .effect = EFFECT_ANYTHING, .is_caution = true,
                    .reason = "a device cannot keep the order of volatile accesses"));
}

const Expr *lower_place(Lowering *l, CXCursor cursor) {
    cursor = unwrapped_expression(cursor);
    if (!is_place(cursor))
        return lower_value(l, cursor);
    if (l->function && l->function->is_compute && is_va_list(type_of_cursor(cursor)))
        return unsupported_place(l, cursor, "only a helper's own va_list can be used in a kernel");
    const Expr *place = at(span_of(cursor), lower_object(l, cursor));
    note_if_volatile(l, cursor, place);
    return place;
}

static Lvalue lower_bit_field(Lowering *l, CXCursor cursor) {
    CXCursor field = clang_getCursorReferenced(cursor);
    const Type *type = object_type(l->front, type_of_cursor(field));
    const Expr *holder = is_aggregate(type) ? NULL : lower_holder(l, cursor);
    if (!holder)
        return (Lvalue){.place = unsupported_place(l, cursor, "this bit-field is not supported in kernels"), type};
    holder = at(span_of(cursor), addressable(l, holder));
    note_if_volatile(l, cursor, holder);
    if (holder->kind == EXPR_DEREF && is_union(type_of_cursor(clang_getCursorSemanticParent(field))))
        holder = at(holder->span, deref(address_of(holder), bit_field_storage(field), holder->align, holder->name));
    return (Lvalue){holder, type, clang_Cursor_getOffsetOfField(field), clang_getFieldDeclBitWidth(field), false};
}

Lvalue lower_lvalue(Lowering *l, CXCursor cursor) {
    cursor = unwrapped_expression(cursor);
    if (cursor.kind == CXCursor_MemberRefExpr && clang_Cursor_isBitField(clang_getCursorReferenced(cursor)))
        return lower_bit_field(l, cursor);
    const Expr *place = lower_place(l, cursor);
    bool is_atomic = clang_getCanonicalType(clang_getCursorType(cursor)).kind == CXType_Atomic;
    if (is_atomic && !can_be_atomic(place->type))
        return (Lvalue){.place = unsupported_place(l, cursor, "no device has atomic operations on so large an object"),
                        place->type};
    return (Lvalue){.place = is_atomic ? addressable(l, place) : place, place->type, .is_atomic = is_atomic};
}
