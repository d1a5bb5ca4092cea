/* The built-ins that are part of the syntax. libclang leaves them unexposed, so their first token names them. */
#include "front/lower.h"

static const Expr *lower_offsetof(Lowering *l, CXCursor cursor, const Type *type) {
    const Expr *bytes = zero_of(int64_type());
    CXType reached = {0};
    CursorList steps = children_of(cursor);
    FOR_EACH (step, steps) {
        if (step.kind == CXCursor_MemberRef) {
            CXCursor field = clang_getCursorReferenced(step);
            bytes = binary(OP_ADD, bytes, integer_constant(int64_type(), clang_Cursor_getOffsetOfField(field) / 8));
            reached = type_of_cursor(field);
        } else if (clang_isExpression(step.kind) && is_array(reached)) {
            reached = pointee_of(reached);
            const Expr *size = integer_constant(int64_type(), clang_Type_getSizeOf(reached));
            bytes =
                binary(OP_ADD, bytes, binary(OP_MULTIPLY, convert_value(l, lower_value(l, step), int64_type()), size));
        }
    }
    return convert(bytes, type);
}

const Expr *lower_builtin_form(Lowering *l, CXCursor cursor) {
    const char *name = first_token(cursor);
    const Type *type = value_type(l->front, type_of_cursor(cursor));
    if (equal(name, "__builtin_va_arg"))
        return lower_va_arg(l, cursor);
    if (equal(name, "__builtin_shufflevector"))
        return lower_shuffle(l, cursor);
    if (equal(name, "__builtin_convertvector"))
        return convert_lanes(l, lower_value(l, last_operand(cursor)), type);
    if (equal(name, "__builtin_types_compatible_p"))
        return evaluate_constant(cursor, type);
    if (equal(name, "__builtin_offsetof"))
        return lower_offsetof(l, cursor, type);
    return lower_atomic_builtin(l, cursor, name, operands_of(cursor));
}
