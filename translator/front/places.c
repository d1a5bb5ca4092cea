/* Expressions that designate objects. */
#include "front/lower.h"
#include "ir/walk.h"

#include <string.h>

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

/* A short way to speak of what an expression reads, such as "grid->cells". */
static const char *describe(CXCursor cursor) {
    cursor = bare(cursor);
    if (cursor.kind == CXCursor_DeclRefExpr)
        return name_of(cursor);
    CursorList operands = operands_of(cursor);
    if (cursor.kind == CXCursor_MemberRefExpr && operands.count) {
        const char *whole = describe(operands.items[0]);
        return format("%s%s%s", whole ? whole : "", is_pointer_value(type_of_cursor(operands.items[0])) ? "->" : ".",
                      name_of(cursor));
    }
    FOR_EACH (each, operands)
        if (is_pointer_value(type_of_cursor(each)))
            return describe(each);
    return NULL;
}

static const Expr *object_at(Lowering *l, const Expr *pointer, CXType type, CXCursor cursor) {
    int64_t align = clang_Type_getAlignOf(type);
    return deref(pointer, object_type(l->front, type), align > 0 ? (int)align : 1, describe(cursor));
}

const Expr *advance_pointer(Lowering *l, CXCursor pointer_cursor, const Expr *pointer, const Expr *count) {
    const Expr *size = size_in_bytes(l, pointer_cursor, pointee_of(type_of_cursor(pointer_cursor)));
    if (!size) {
        unsupported(l, pointer_cursor, "the size of what this points to cannot be worked out");
        return pointer;
    }
    if (size->kind == EXPR_CONSTANT)
        return offset(pointer, promote(count), size->integer);
    return offset(pointer, binary(OP_MULTIPLY, convert(count, int64_type()), size), 1);
}

/* An array object of known size, as opposed to a pointer or a parameter that is written like one. */
static bool is_array_object(CXCursor cursor) {
    return is_place(cursor) && type_of_cursor(cursor).kind == CXType_ConstantArray &&
           !has_variable_size(type_of_cursor(cursor)) &&
           (cursor.kind != CXCursor_DeclRefExpr || clang_getCursorReferenced(cursor).kind != CXCursor_ParmDecl);
}

static const Expr *lower_subscript(Lowering *l, CXCursor cursor) {
    CursorList sides = operands_of(cursor);
    int base_at = is_pointer_value(type_of_cursor(sides.items[1]));
    CXCursor base = sides.items[base_at], index = sides.items[1 - base_at];
    if (!is_pointer_value(type_of_cursor(base)) || why_not_computable(type_of_cursor(index)))
        return unsupported_place(l, cursor, "vector types of the compiler are not supported in kernels yet");
    if (is_array_object(bare(base))) {
        const Expr *array = lower_place(l, bare(base)), *position = promote(lower_value(l, index));
        if (array->kind == EXPR_COMPOSE)
            array = snapshot(l, array, "list");
        /* EXPR_ELEMENT counts in 32 bits. */
        if (array->kind == EXPR_DEREF || (array->type->length > 0 && array->type->length <= INT32_MAX))
            return element(array, position);
        return object_at(l, advance_pointer(l, base, address_of(array), position), clang_getCursorType(cursor), cursor);
    }
    const Expr *pointer = lower_value(l, base);
    return object_at(l, advance_pointer(l, base, pointer, lower_value(l, index)), clang_getCursorType(cursor), cursor);
}

const Expr *field_of(Lowering *l, const Expr *record, CXCursor field) {
    const Type *type = object_type(l->front, type_of_cursor(field));
    if (clang_Cursor_isBitField(field)) {
        if (root_variable(record))
            emit(l,
                 NEW(Stmt, .kind = STMT_OPAQUE, .span = record->span, .effect = EFFECT_NONE,
                     .arguments = EXPRS(address_of(record)), .reason = "bit-fields are not supported in kernels yet"));
        return unsupported_place(l, field, "bit-fields are not supported in kernels yet");
    }
    int64_t at_byte = clang_Cursor_getOffsetOfField(field) / 8;
    FOR_EACH (each, record->type->fields)
        if (each.offset == at_byte && each.type == type)
            return member(record, each_at);
    if (record->kind != EXPR_DEREF && !root_variable(record))
        record = snapshot(l, record, "value");
    int align = align_at(record->kind == EXPR_DEREF ? record->align : record->type->align, at_byte);
    return deref(offset_bytes(address_of(record), at_byte), type, align, record->name);
}

/* libclang leaves out the unnamed structs and unions on the way to a field. */
static const Expr *find_field(Lowering *l, const Expr *record, CXType type, CXCursor wanted) {
    CursorList fields = fields_of(type);
    FOR_EACH (field, fields)
        if (clang_equalCursors(clang_getCanonicalCursor(field), clang_getCanonicalCursor(wanted)))
            return field_of(l, record, field);
    FOR_EACH (field, fields) {
        const Expr *found = clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type_of_cursor(field)))
                                ? find_field(l, field_of(l, record, field), type_of_cursor(field), wanted)
                                : NULL;
        if (found)
            return found;
    }
    return NULL;
}

static const Expr *lower_member(Lowering *l, CXCursor cursor) {
    CXCursor base = last_operand(cursor), field = clang_getCursorReferenced(cursor);
    if (clang_Cursor_isBitField(field))
        return unsupported_place(l, cursor, "bit-fields are not supported in kernels yet");
    CXType type = type_of_cursor(base);
    const Expr *record = NULL;
    if (is_pointer_value(type)) {
        type = pointee_of(type);
        record = object_at(l, lower_value(l, base), type, base);
    } else {
        record = lower_place(l, base);
    }
    const Expr *place = find_field(l, record, type, field);
    if (!place)
        return unsupported_place(l, cursor, "this member cannot be found");
    return place->kind == EXPR_DEREF ? deref(operand(place, 0), place->type, place->align, describe(cursor)) : place;
}

static const Expr *lower_variable(Lowering *l, CXCursor cursor) {
    const Var *var = variable_for(l, clang_getCursorReferenced(cursor));
    return var->is_sized_array ? object_at(l, variable(var), type_of_cursor(cursor), cursor) : variable(var);
}

static const Expr *lower_string(Lowering *l, CXCursor cursor) {
    Var *var = new_temporary("text", object_type(l->front, type_of_cursor(cursor)), span_of(cursor));
    var->storage = STORAGE_GLOBAL;
    var->value = string_contents(cursor, var->type);
    return var->value ? variable(var) : unsupported_place(l, cursor, "wide strings are not supported in kernels yet");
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
    default: return lower_initialiser(l, last_operand(cursor), type_of_cursor(cursor));
    }
}

const Expr *lower_place(Lowering *l, CXCursor cursor) {
    while (cursor.kind == CXCursor_ParenExpr)
        cursor = last_operand(cursor);
    if (cursor.kind == CXCursor_GenericSelectionExpr && !clang_Cursor_isNull(selected_association(cursor)))
        return lower_place(l, selected_association(cursor));
    if (!is_place(cursor))
        return lower_value(l, cursor);
    const Expr *place = at(span_of(cursor), lower_object(l, cursor));
    const Var *var = root_variable(place);
    if (clang_isVolatileQualifiedType(type_of_cursor(cursor)) && (!var || var->storage != STORAGE_LOCAL))
        unsupported(l, cursor, "a device cannot keep the order of volatile accesses");
    return place;
}
