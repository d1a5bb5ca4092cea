/* The sizes of variable-length arrays. C fixes them where the type is declared, so each gets a hidden variable there.
 *
 * libclang ties no type to its bounds. An expression's are found by following it back to a declaration or cast. */
#include "front/lower.h"

/* Bytes, by the number of dimensions less one; null where the size is constant. */
typedef ExprList Sizes;

static int dimensions_of(CXType type) {
    int count = 0;
    for (type = clang_getCanonicalType(type); is_array(type); type = pointee_of(type))
        count++;
    return count;
}

static CXType declared_type(CXCursor declaration) {
    return declaration.kind == CXCursor_TypedefDecl ? clang_getTypedefDeclUnderlyingType(declaration)
                                                    : clang_getCursorType(declaration);
}

static const Expr *size_among(Sizes sizes, CXType type) {
    type = clang_getCanonicalType(type);
    if (!has_variable_size(type)) {
        int64_t size = type.kind == CXType_Void || is_function(type) ? 1 : clang_Type_getSizeOf(type);
        return size < 0 ? NULL : integer_constant(int64_type(), size);
    }
    int dimensions = dimensions_of(type);
    return dimensions > 0 && dimensions <= sizes.count ? sizes.items[dimensions - 1] : NULL;
}

static Sizes sizes_of_declaration(Lowering *l, CXCursor declaration) {
    const Sizes *sizes = *cursor_slot(&l->front->array_sizes, declaration);
    return sizes ? *sizes : (Sizes){0};
}

/* How the host names the size of `type` within a declaration, without evaluating its bounds again. */
static const char *size_spelling(CXCursor declaration, CXType type) {
    CXType whole = clang_getCanonicalType(declared_type(declaration));
    int stars = whole.kind == CXType_Pointer ? 1 + dimensions_of(pointee_of(whole)) : dimensions_of(whole);
    const char *object =
        declaration.kind == CXCursor_TypedefDecl ? format("(*(%s *)0)", name_of(declaration)) : name_of(declaration);
    for (; stars > dimensions_of(type); stars--)
        object = format("%s[0]", object);
    return format("(kiln_i64)sizeof(%s)", object);
}

static const Expr *remember_size(Lowering *l, CXCursor declaration, CXType type, const Expr *bytes) {
    Var *var = new_temporary(format("%s_bytes", name_of(declaration)), int64_type(), span_of(declaration));
    if (clang_isDeclaration(declaration.kind))
        var->spelling = size_spelling(declaration, type);
    emit(l, declare(var));
    emit(l, assign(variable(var), bytes));
    return variable(var);
}

typedef struct {
    CXCursor declaration;
    CursorList bounds; /* innermost first */
    int next;
    Sizes sizes;
} Bounds;

/* Returns the bytes of `type`, as it is written in the declaration. */
static const Expr *read_bounds(Lowering *l, Bounds *b, CXType type, bool is_outermost) {
    if (type.kind == CXType_Pointer) {
        read_bounds(l, b, pointee_of(type), false);
        return size_among(b->sizes, type);
    }
    if (!is_array(type)) {
        CXCursor name = clang_getTypeDeclaration(type);
        Sizes inherited = name.kind == CXCursor_TypedefDecl ? sizes_of_declaration(l, name) : (Sizes){0};
        b->sizes = list_of_exprs(inherited.items, inherited.count);
        return size_among(b->sizes, type);
    }
    const Expr *element_bytes = read_bounds(l, b, pointee_of(type), false);
    if (type.kind == CXType_IncompleteArray || b->next >= b->bounds.count)
        return NULL;
    CXCursor bound = b->bounds.items[b->next++];
    if (!has_variable_size(clang_getCanonicalType(type)))
        return size_among(b->sizes, type);
    if (!element_bytes)
        return NULL;
    /* C takes a `const int` for a variable, though the compiler knows it. */
    const Expr *length = convert_value(l, lower_value(l, bound), int64_type()),
               *known = evaluate_constant(bound, int64_type());
    const Expr *bytes = binary(OP_MULTIPLY, known ? known : length, element_bytes);
    if (is_outermost && b->declaration.kind == CXCursor_ParmDecl)
        return bytes;
    while (b->sizes.count < dimensions_of(type))
        PUSH(b->sizes, NULL);
    return b->sizes.items[dimensions_of(type) - 1] =
               bytes->kind == EXPR_CONSTANT ? bytes : remember_size(l, b->declaration, type, bytes);
}

static Bounds lower_bounds(Lowering *l, CXCursor declaration, const Expr **outermost_bytes) {
    Bounds b = {.declaration = declaration, .bounds = operands_of(declaration)};
    CXType type = declared_type(declaration);
    const Expr *bytes = read_bounds(l, &b, type, true);
    if (outermost_bytes)
        *outermost_bytes = is_array(clang_getCanonicalType(type)) ? bytes : NULL;
    return b;
}

const Expr *lower_array_bounds(Lowering *l, CXCursor declaration) {
    const Expr *bytes = NULL;
    Sizes sizes = lower_bounds(l, declaration, &bytes).sizes;
    *cursor_slot(&l->front->array_sizes, declaration) = duplicate(&sizes, sizeof sizes);
    return bytes;
}

static Sizes sizes_of_expression(Lowering *l, CXCursor expr) {
    expr = bare(expr);
    if (expr.kind == CXCursor_DeclRefExpr)
        return sizes_of_declaration(l, clang_getCursorReferenced(expr));
    if (expr.kind == CXCursor_CStyleCastExpr)
        return lower_bounds(l, expr, NULL).sizes;
    if (expr.kind == CXCursor_CallExpr || expr.kind == CXCursor_MemberRefExpr)
        return (Sizes){0};
    CursorList operands = operands_of(expr);
    FOR_EACH_REVERSED (each, operands)
        if (is_pointer_value(type_of_cursor(each)))
            return sizes_of_expression(l, each);
    return (Sizes){0};
}

const Expr *size_of_written_type(Lowering *l, CXCursor size, CXType type) {
    return read_bounds(l, &(Bounds){.declaration = size, .bounds = operands_of(size)}, type, true);
}

const Expr *size_in_bytes(Lowering *l, CXCursor expr, CXType type) {
    return size_among(has_variable_size(type) ? sizes_of_expression(l, expr) : (Sizes){0}, type);
}
