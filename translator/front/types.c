/* C's types as the IR's. */
#include "front/lower.h"

static bool is_unsigned_kind(enum CXTypeKind kind) { return kind >= CXType_Char_U && kind <= CXType_ULongLong; }

static bool is_signed_kind(enum CXTypeKind kind) { return kind >= CXType_Char_S && kind <= CXType_LongLong; }

static const Type *blob_like(CXType type, const char *name) {
    int64_t size = clang_Type_getSizeOf(type), align = clang_Type_getAlignOf(type);
    return blob_type(name, size > 0 ? size : 0, align > 0 ? (int)align : 1);
}

const Type *word_pair_type(const char *name) {
    FieldList fields = {0};
    PUSH(fields, (Field){"low", integer_type(8, false), 0});
    PUSH(fields, (Field){"high", integer_type(8, false), 8});
    return record_type(name, fields, 16, 16);
}

const char *why_not_computable(CXType type) {
    type = plain_type(type);
    switch (type.kind) {
    case CXType_LongDouble: return clang_Type_getSizeOf(type) == 16 ? NULL : no_long_double;
    case CXType_Complex: {
        CXType half = clang_getElementType(type);
        return half.kind == CXType_Float || half.kind == CXType_Double ? NULL
               : half.kind == CXType_LongDouble                        ? no_long_double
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
    case CXType_Int128:
    case CXType_UInt128:
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
    case CXType_Record: return NULL;
    case CXType_Vector:
    case CXType_ExtVector:
        return clang_Type_getSizeOf(clang_getElementType(type)) > 8
                   ? "a vector's lanes may have at most 8 bytes in kernels"
                   : why_not_computable(clang_getElementType(type));
    default:
        return is_unsigned_kind(type.kind) || is_signed_kind(type.kind) || is_array(type)
                   ? NULL
                   : format("the type '%s' is not supported in kernels", take_string(clang_getTypeSpelling(type)));
    }
}

const Type *object_type(Front *front, CXType type) {
    type = plain_type(type);
    if (why_not_computable(type) || type.kind == CXType_Void || is_function(type))
        return blob_like(type, "opaque");
    if (is_array(type))
        return array_type(object_type(front, pointee_of(type)),
                          type.kind == CXType_ConstantArray ? clang_getArraySize(type) : 0);
    switch (type.kind) {
    case CXType_Bool: return bool_type();
    case CXType_Float16:
    case CXType_Float:
    case CXType_Double: return float_type(clang_Type_getSizeOf(type));
    case CXType_LongDouble: return long_double_type();
    case CXType_Pointer:
    case CXType_NullPtr: return pointer_type();
    case CXType_Complex: return complex_type(object_type(front, clang_getElementType(type)));
    case CXType_Enum: return object_type(front, clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    case CXType_Record: return record_for(front, type);
    case CXType_Vector:
    case CXType_ExtVector:
        return array_type(object_type(front, clang_getElementType(type)), clang_getNumElements(type));
    case CXType_Int128:
    case CXType_UInt128: return wide_integer_type(type.kind == CXType_Int128);
    default: return integer_type(clang_Type_getSizeOf(type), is_signed_kind(type.kind));
    }
}

const Type *value_type(Front *front, CXType type) {
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Void || type.kind == CXType_Invalid)
        return int32_type();
    return is_array(type) || is_function(type) ? pointer_type() : object_type(front, type);
}

bool is_complex(const Type *type) {
    return type->kind == TYPE_RECORD && (equal(type->name, "kiln_complexf") || equal(type->name, "kiln_complex"));
}
