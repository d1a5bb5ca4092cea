/* C's types as the IR's. */
#include "front/lower.h"

#include <string.h>

static bool is_unsigned_kind(enum CXTypeKind kind) { return kind >= CXType_Char_U && kind <= CXType_ULongLong; }

static bool is_signed_kind(enum CXTypeKind kind) { return kind >= CXType_Char_S && kind <= CXType_LongLong; }

static const char *record_name(CXType type) {
    const char *spelling = take_string(clang_getTypeSpelling(type)), *last_word = strrchr(spelling, ' ');
    return strchr(spelling, '(') ? "unnamed" : last_word ? last_word + 1 : spelling;
}

static const Type *blob_like(CXType type, const char *name) {
    int64_t size = clang_Type_getSizeOf(type), align = clang_Type_getAlignOf(type);
    return blob_type(name, size > 0 ? size : 0, align > 0 ? (int)align : 1);
}

static const Type *lower_record(Front *front, CXType type) {
    if (clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl || clang_Type_getSizeOf(type) <= 0)
        return blob_like(type, record_name(type));
    FieldList fields = {0};
    CursorList cursors = fields_of(type);
    FOR_EACH (cursor, cursors) {
        if (clang_Cursor_isBitField(cursor))
            return blob_like(type, record_name(type));
        const char *name = name_of(cursor);
        Field field = {*name && !strchr(name, '(') ? name : format("unnamed%d", cursor_at),
                       object_type(front, type_of_cursor(cursor)), clang_Cursor_getOffsetOfField(cursor) / 8};
        if (field.type->size > 0)
            PUSH(fields, field);
    }
    return record_type(record_name(type), fields, clang_Type_getSizeOf(type), (int)clang_Type_getAlignOf(type));
}

static const Type *known_record(Front *front, CXType type) {
    void **slot = cursor_slot(&front->records, clang_getTypeDeclaration(type));
    if (!*slot)
        *slot = (void *)lower_record(front, type);
    return *slot;
}

const char *why_not_computable(CXType type) {
    switch (type.kind) {
    case CXType_LongDouble: return "no GPU has 'long double'; use 'double'";
    case CXType_Complex: {
        CXType half = clang_getElementType(type);
        return half.kind == CXType_Float || half.kind == CXType_Double ? NULL
               : half.kind == CXType_LongDouble                        ? why_not_computable(half)
                                                : "only complex floats and doubles are supported";
    }
    case CXType_Void:
    case CXType_Bool:
    case CXType_Float16:
    case CXType_Float:
    case CXType_Double:
    case CXType_Enum:
    case CXType_Pointer:
    case CXType_NullPtr:
    case CXType_Record: return NULL;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto: return "function pointers are not supported in kernels yet";
    default:
        return is_unsigned_kind(type.kind) || is_signed_kind(type.kind) || is_array(type)
                   ? NULL
                   : format("the type '%s' is not supported in kernels", take_string(clang_getTypeSpelling(type)));
    }
}

const Type *object_type(Front *front, CXType type) {
    type = clang_getCanonicalType(type);
    if (why_not_computable(type) || type.kind == CXType_Void)
        return blob_like(type, "opaque");
    if (is_array(type))
        return array_type(object_type(front, pointee_of(type)),
                          type.kind == CXType_ConstantArray ? clang_getArraySize(type) : 0);
    switch (type.kind) {
    case CXType_Bool: return bool_type();
    case CXType_Float16:
    case CXType_Float:
    case CXType_Double: return float_type(clang_Type_getSizeOf(type));
    case CXType_Pointer:
    case CXType_NullPtr: return pointer_type();
    case CXType_Complex: return complex_type(object_type(front, clang_getElementType(type)));
    case CXType_Enum: return object_type(front, clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    case CXType_Record: return known_record(front, type);
    default: return integer_type(clang_Type_getSizeOf(type), is_signed_kind(type.kind));
    }
}

const Type *value_type(Front *front, CXType type) {
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Void || type.kind == CXType_Invalid)
        return int32_type();
    bool is_function = type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
    return is_array(type) || is_function ? pointer_type() : object_type(front, type);
}

bool is_complex(const Type *type) {
    return type->kind == TYPE_RECORD && (equal(type->name, "kiln_complexf") || equal(type->name, "kiln_complex"));
}
