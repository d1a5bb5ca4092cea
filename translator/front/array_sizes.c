/* The sizes of variable-length arrays. C fixes them where the type is declared, so each gets a hidden variable there.
 *
 * libclang ties no type to its bounds. An expression's are found by following it back to a declaration or cast. */
#include "front/lower.h"
#include "ir/walk.h"

/* Bytes, by the array type's depth less one; null where the size is constant. */
typedef ExprList Sizes;

/* The arrays and pointers that a type is made of. Within one declaration, no two of its types have as many. */
static int depth_of(CXType type) {
    int count = 0;
    for (type = clang_getCanonicalType(type); is_pointer_value(type); type = pointee_of(type))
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
    int depth = depth_of(type);
    return depth > 0 && depth <= sizes.count ? sizes.items[depth - 1] : NULL;
}

static Sizes sizes_of_declaration(Lowering *l, CXCursor declaration) {
    const Sizes *sizes = *cursor_slot(&l->front->array_sizes, declaration);
    return sizes ? *sizes : (Sizes){0};
}

/* How the host names the size of `type` within a declaration, without evaluating its bounds again. */
static const char *size_spelling(CXCursor declaration, CXType type) {
    const char *object =
        declaration.kind == CXCursor_TypedefDecl ? format("(*(%s *)0)", name_of(declaration)) : name_of(declaration);
    for (int depth = depth_of(declared_type(declaration)); depth > depth_of(type); depth--)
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
    CursorList unread; /* whatever a typeof holds, and then the bounds, innermost first */
    Sizes sizes;
} Bounds;

/* libclang shows the expressions in a type together with the initialiser or operand, and some of a sizeof's twice. */
static Bounds bounds_in(CXCursor declaration) {
    bool has_value =
        declaration.kind == CXCursor_CStyleCastExpr ||
        (declaration.kind == CXCursor_VarDecl && !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration)));
    CursorList operands = operands_of(declaration);
    Bounds b = {.declaration = declaration};
    Table seen = {0};
    FOR_EACH (each, operands) {
        unsigned start = clang_getRangeStart(clang_getCursorExtent(each)).int_data;
        void **is_seen = table_slot(&seen, &start, sizeof start);
        if (each_at < operands.count - has_value && !*is_seen)
            PUSH(b.unread, each);
        *is_seen = &seen;
    }
    return b;
}

/* A null cursor if none is written, as where an initialiser gives the length. */
static CXCursor take_bound(Bounds *b, CXType array) {
    if (array.kind == CXType_IncompleteArray || !b->unread.count)
        return clang_getNullCursor();
    const Expr *length = array.kind == CXType_ConstantArray ? evaluate_constant(LAST(b->unread), int64_type()) : NULL;
    bool is_own = array.kind != CXType_ConstantArray || (length && length->integer == clang_getArraySize(array));
    return is_own ? b->unread.items[--b->unread.count] : clang_getNullCursor();
}

static Sizes sizes_of_expression(Lowering *l, CXCursor expr);

/* Those of a typedef, or of the expression in a typeof. */
static Sizes inherited_sizes(Lowering *l, const Bounds *b, CXType type) {
    CXCursor name = clang_getTypeDeclaration(type);
    if (name.kind == CXCursor_TypedefDecl)
        return sizes_of_declaration(l, name);
    bool is_typeof = b->unread.count == 1 && clang_equalTypes(type_of_cursor(LAST(b->unread)), plain_type(type));
    return is_typeof && depth_of(type) > 0 ? sizes_of_expression(l, LAST(b->unread)) : (Sizes){0};
}

/* Returns the bytes of `type`, as it is written in the declaration. */
static const Expr *read_bounds(Lowering *l, Bounds *b, CXType type, bool is_outermost) {
    if (type.kind == CXType_Pointer) {
        read_bounds(l, b, pointee_of(type), false);
        return size_among(b->sizes, type);
    }
    if (!is_array(type)) {
        Sizes inherited = inherited_sizes(l, b, type);
        b->sizes = list_of_exprs(inherited.items, inherited.count);
        return size_among(b->sizes, type);
    }
    CXCursor bound = take_bound(b, type);
    const Expr *element_bytes = read_bounds(l, b, pointee_of(type), false);
    if (clang_Cursor_isNull(bound))
        return NULL;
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
    while (b->sizes.count < depth_of(type))
        PUSH(b->sizes, NULL);
    return b->sizes.items[depth_of(type) - 1] =
               bytes->kind == EXPR_CONSTANT ? bytes : remember_size(l, b->declaration, type, bytes);
}

static Bounds lower_bounds(Lowering *l, CXCursor declaration, const Expr **outermost_bytes) {
    Bounds b = bounds_in(declaration);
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

/* A cast's bounds are evaluated wherever a size is needed, which may be several times or never. */
bool has_effects_in_bounds(Lowering *l, CXCursor cast) {
    if (depth_of(clang_getCursorType(cast)) < 2)
        return false;
    Block code = {0}, *out = l->out;
    l->out = &code;
    lower_bounds(l, cast, NULL);
    l->out = out;
    Block all = all_statements(code);
    FOR_EACH (stmt, all) {
        const Var *target = stmt->target ? root_variable(stmt->target) : NULL;
        if (stmt->kind == STMT_ASSIGN && (!target || !target->is_temporary))
            return true;
    }
    return false;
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
    Bounds b = bounds_in(size);
    return read_bounds(l, &b, type, true);
}

const Expr *size_in_bytes(Lowering *l, CXCursor expr, CXType type) {
    return size_among(has_variable_size(type) ? sizes_of_expression(l, expr) : (Sizes){0}, type);
}
