/* Expressions as values. A comparison stays a bool, and _Float16 arithmetic a float, until something converts it. */
#include "front/lower.h"
#include "ir/walk.h"

/* Everything that walks the IR is recursive. */
enum { DEEPEST_EXPRESSION = 10000 };

static const Type *type_for(const Lowering *l, CXCursor cursor) { return value_type(l->front, type_of_cursor(cursor)); }

static const Expr *constant_or_unsupported(Lowering *l, CXCursor cursor, const char *reason) {
    const Expr *value = evaluate_constant(cursor, type_for(l, cursor));
    return value ? value : unsupported(l, cursor, "%s", reason);
}

static const Expr *load(Lowering *l, CXCursor cursor) {
    const Expr *place = lower_place(l, cursor);
    if (place->type->kind == TYPE_ARRAY)
        return address_of(place->kind == EXPR_DEREF || root_variable(place) ? place : snapshot(l, place, "list"));
    bool is_named_constant = place->kind == EXPR_VARIABLE && place->var->storage == STORAGE_CONSTANT;
    return is_named_constant && !is_aggregate(place->type) ? place->var->value : place;
}

static bool has_only_constants(CXCursor cursor) {
    CursorList inside = descendants_of(cursor);
    FOR_EACH (each, inside)
        if (each.kind == CXCursor_DeclRefExpr && clang_getCursorReferenced(each).kind != CXCursor_EnumConstantDecl)
            return false;
    return true;
}

static const Expr *lower_cast(Lowering *l, CXCursor cursor) {
    CXCursor inner = last_operand(cursor);
    if (type_of_cursor(cursor).kind == CXType_Void) {
        lower_effects(l, inner);
        return zero_of(int32_type());
    }
    /* Such as DBL_MAX, which gcc's float.h writes as a long double. */
    const Expr *folded = why_not_computable(type_of_cursor(inner)) && has_only_constants(inner)
                             ? evaluate_constant(cursor, type_for(l, cursor))
                             : NULL;
    return folded ? folded : convert_value(l, lower_value(l, inner), type_for(l, cursor));
}

static const Expr *lower_arm(Lowering *l, CXCursor cursor, const Type *type, Block *effects) {
    Block *out = l->out;
    l->out = effects;
    const Expr *value = NULL;
    if (type)
        value = convert_value(l, lower_value(l, cursor), type);
    else
        lower_effects(l, cursor);
    l->out = out;
    return value;
}

static const Expr *choose(Lowering *l, const Expr *condition, const Expr *values[2], Block arms[2]) {
    if (!arms[0].count && !arms[1].count)
        return select_between(condition, values[0], values[1]);
    const Expr *result = new_local(l, "chosen", values[0]->type, condition->span);
    for (int i = 0; i < 2; i++)
        PUSH(arms[i], assign(result, values[i]));
    emit(l, if_else(condition, arms[0], arms[1]));
    return result;
}

static const Expr *lower_conditional(Lowering *l, CXCursor cursor, bool value_is_used) {
    const CXCursor *parts = operands_of(cursor).items;
    const Type *type = value_is_used && type_of_cursor(cursor).kind != CXType_Void ? type_for(l, cursor) : NULL;
    const Expr *condition = lower_condition(l, parts[0]);
    Block arms[2] = {{0}, {0}};
    const Expr *values[2] = {NULL, NULL};
    for (int i = 0; i < 2; i++) /* macros choose by type, and the other arm may hold anything */
        values[i] = is_constant(condition, i) ? zero_of(type ? type : int32_type())
                                              : lower_arm(l, parts[i + 1], type, &arms[i]);
    if (type)
        return choose(l, condition, values, arms);
    emit(l, if_else(condition, arms[0], arms[1]));
    return zero_of(int32_type());
}

/* GNU's `a ?: b`, which libclang shows as a, a, a, b. */
static const Expr *lower_short_conditional(Lowering *l, CXCursor cursor, CursorList parts) {
    const Expr *first = snapshot(l, lower_value(l, parts.items[0]), "first");
    Block arms[2] = {{0}, {0}};
    const Expr *values[2] = {convert_value(l, first, type_for(l, cursor)),
                             lower_arm(l, LAST(parts), type_for(l, cursor), &arms[1])};
    return choose(l, convert_value(l, first, bool_type()), values, arms);
}

static const Expr *lower_unexposed(Lowering *l, CXCursor cursor) {
    if (is_implicit_cast(cursor))
        return lower_cast(l, cursor);
    CursorList parts = operands_of(cursor);
    if (parts.count == 4 &&
        clang_equalRanges(clang_getCursorExtent(parts.items[0]), clang_getCursorExtent(parts.items[1])))
        return lower_short_conditional(l, cursor, parts);
    const char *reason = "this built-in form is not supported in kernels yet";
    return has_only_constants(cursor) ? constant_or_unsupported(l, cursor, reason)
                                      : unsupported(l, cursor, "%s", reason);
}

static const Expr *lower_size(Lowering *l, CXCursor cursor) {
    const Expr *size = evaluate_constant(cursor, type_for(l, cursor));
    CXCursor inner = last_operand(cursor);
    if (!size && !clang_Cursor_isNull(inner) && has_variable_size(type_of_cursor(inner)))
        size = size_in_bytes(l, inner, type_of_cursor(inner));
    if (size)
        return convert(size, type_for(l, cursor));
    /* sizeof(float[n]) is common in a call of malloc, and touches nothing. */
    Stmt *stmt = NEW(Stmt, .kind = STMT_OPAQUE, .span = span_of(cursor), .effect = EFFECT_NONE,
                     .reason = "the size of a variable-length type is not supported in kernels yet");
    CursorList bounds = operands_of(cursor);
    FOR_EACH (bound, bounds)
        PUSH(stmt->arguments, lower_value(l, bound));
    stmt->target = new_local(l, "size", type_for(l, cursor), stmt->span);
    emit(l, stmt);
    return stmt->target;
}

static const Expr *lower_statement_expression(Lowering *l, CXCursor cursor) {
    CursorList statements = children_of(children_of(cursor).items[0]);
    Outline *outline = l->outline;
    l->outline = NULL;
    const Expr *value = zero_of(int32_type());
    FOR_EACH (statement, statements) {
        if (statement_at == statements.count - 1 && clang_isExpression(statement.kind))
            value = snapshot(l, lower_value(l, statement), "value");
        else
            lower_statement(l, statement);
    }
    l->outline = outline;
    return value;
}

static const Expr *lower_generic(Lowering *l, CXCursor cursor) {
    CXCursor chosen = selected_association(cursor);
    if (!clang_Cursor_isNull(chosen))
        return lower_value(l, chosen);
    CursorList associations = operands_of(cursor);
    const char *reason = "the choice that this _Generic makes cannot be seen; give its alternatives different types";
    FOR_EACH (each, associations)
        if (each_at > 0 && !has_only_constants(each))
            return unsupported(l, cursor, "%s", reason);
    return constant_or_unsupported(l, cursor, reason);
}

static const Expr *lower_imaginary(Lowering *l, CXCursor cursor) {
    const Expr *im = lower_value(l, last_operand(cursor));
    return compose(type_for(l, cursor), EXPRS(zero_of(im->type), im));
}

static const Expr *lower_by_kind(Lowering *l, CXCursor cursor, bool value_is_used) {
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_DeclRefExpr: return constant_or_unsupported(l, cursor, "this name has no value in a kernel");
    case CXCursor_CXXNullPtrLiteralExpr: return zero_of(pointer_type());
    case CXCursor_ImaginaryLiteral: return lower_imaginary(l, cursor);
    case CXCursor_ParenExpr: return lower_value(l, last_operand(cursor));
    case CXCursor_UnaryOperator: return lower_unary(l, cursor, value_is_used);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: return lower_binary(l, cursor, value_is_used);
    case CXCursor_ConditionalOperator: return lower_conditional(l, cursor, value_is_used);
    case CXCursor_CStyleCastExpr: return lower_cast(l, cursor);
    case CXCursor_UnexposedExpr: return lower_unexposed(l, cursor);
    case CXCursor_CallExpr: return lower_call(l, cursor);
    case CXCursor_UnaryExpr: return lower_size(l, cursor);
    case CXCursor_StmtExpr: return lower_statement_expression(l, cursor);
    case CXCursor_GenericSelectionExpr: return lower_generic(l, cursor);
    default: return unsupported(l, cursor, "this kind of expression is not supported in kernels");
    }
}

static const Expr *lower_expression(Lowering *l, CXCursor cursor, bool value_is_used) {
    const char *objection = why_not_computable(type_of_cursor(cursor));
    if (!objection && l->depth >= DEEPEST_EXPRESSION)
        objection = "this expression is nested too deeply";
    if (objection)
        return unsupported(l, cursor, "%s", objection);
    l->depth++;
    const Expr *value = is_place(cursor) ? load(l, cursor) : lower_by_kind(l, cursor, value_is_used);
    l->depth--;
    return value->span.file ? value : at(span_of(cursor), value);
}

const Expr *lower_value(Lowering *l, CXCursor cursor) { return lower_expression(l, cursor, true); }

const Expr *lower_condition(Lowering *l, CXCursor cursor) {
    return convert_value(l, lower_value(l, cursor), bool_type());
}

void lower_effects(Lowering *l, CXCursor cursor) {
    while (cursor.kind == CXCursor_ParenExpr)
        cursor = last_operand(cursor);
    lower_expression(l, cursor, false);
}
