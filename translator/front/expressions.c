/* Expressions as values. A comparison stays a bool, and _Float16 arithmetic a float, until something converts it. */
#include "front/hidden.h"
#include "front/lower.h"
#include "ir/bits.h"

/* Everything that walks the IR is recursive. */
enum { DEEPEST_EXPRESSION = 10000 };

static const Type *type_for(const Lowering *l, CXCursor cursor) { return value_type(l->front, type_of_cursor(cursor)); }

static const Expr *constant_or_unsupported(Lowering *l, CXCursor cursor, const char *reason) {
    const Expr *value = evaluate_constant(cursor, type_for(l, cursor));
    return value ? value : unsupported(l, cursor, "%s", reason);
}

static const Expr *lower_literal(Lowering *l, CXCursor cursor) {
    return is_long_double(type_for(l, cursor))
               ? lower_long_double_literal(l, cursor)
               : constant_or_unsupported(l, cursor, "this literal has no value in a kernel");
}

static const Expr *load(Lowering *l, CXCursor cursor) {
    CXType type = type_of_cursor(cursor);
    if (cursor.kind == CXCursor_CompoundLiteralExpr && !is_array(type))
        return lower_initialiser(l, last_operand(cursor), type);
    if (cursor.kind == CXCursor_UnaryOperator && is_function(type))
        return lower_value(l, last_operand(cursor));
    const Expr *value = cursor.kind == CXCursor_ArraySubscriptExpr ? lower_ctype_entry(l, cursor) : NULL;
    value = value ? value : read_lvalue(l, lower_lvalue(l, cursor));
    if (is_array(type) && value->type->kind == TYPE_ARRAY)
        return address_of(addressable(l, value));
    bool is_named_constant = value->kind == EXPR_VARIABLE && value->var->storage == STORAGE_CONSTANT;
    return is_named_constant && !is_aggregate(value->type) ? value->var->value : value;
}

static const Expr *lower_name(Lowering *l, CXCursor cursor) {
    return clang_getCursorReferenced(cursor).kind == CXCursor_FunctionDecl
               ? function_address(l, cursor)
               : constant_or_unsupported(l, cursor, "this name has no value in a kernel");
}

static const Expr *cast_to_union(Lowering *l, CXCursor inner, const Type *type) {
    const Expr *value = convert_value(l, lower_value(l, inner), type_for(l, inner));
    return value->type == type ? value : with_bits(zero_of(type), 0, 8 * value->type->size, settled(l, value));
}

static const Expr *lower_cast(Lowering *l, CXCursor cursor) {
    CXCursor inner = last_operand(cursor);
    if (type_of_cursor(cursor).kind == CXType_Void) {
        lower_effects(l, inner);
        return zero_of(int32_type());
    }
    if (cursor.kind == CXCursor_CStyleCastExpr && is_union(type_of_cursor(cursor)))
        return cast_to_union(l, inner, type_for(l, cursor));
    if (cursor.kind == CXCursor_CStyleCastExpr && has_effects_in_bounds(l, cursor))
        return unsupported(l, cursor, "the array's length in this cast has a side effect; work it out beforehand");
    /* Such as DBL_MAX, which gcc's float.h writes as a long double. */
    bool is_foreign = type_of_cursor(inner).kind == CXType_LongDouble || why_not_computable(type_of_cursor(inner));
    const Expr *folded =
        is_foreign && has_only_constants(inner) ? evaluate_constant(cursor, type_for(l, cursor)) : NULL;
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
    const Expr *value = lower_builtin_form(l, cursor);
    if (value)
        return value;
    const char *reason = "this built-in form is not supported in kernels";
    return has_only_constants(cursor) ? constant_or_unsupported(l, cursor, reason)
                                      : unsupported(l, cursor, "%s", reason);
}

static const Expr *lower_size(Lowering *l, CXCursor cursor) {
    const Expr *size = evaluate_constant(cursor, type_for(l, cursor));
    CXCursor inner = last_operand(cursor);
    if (!size && hidden_operand_type(cursor).kind != CXType_Invalid) {
        size = size_of_written_type(l, cursor, hidden_operand_type(cursor));
    } else if (!size && !clang_Cursor_isNull(inner) && has_variable_size(type_of_cursor(inner))) {
        lower_effects(l, inner);
        size = size_in_bytes(l, inner, type_of_cursor(inner));
    }
    return size ? convert(size, type_for(l, cursor)) : unsupported(l, cursor, "this size cannot be worked out");
}

static const Expr *lower_statement_expression(Lowering *l, CXCursor cursor, bool value_is_used) {
    CursorList statements = children_of(children_of(cursor).items[0]);
    Outline *outline = l->outline;
    const Cleanup *outer = l->cleanups;
    l->outline = NULL;
    const Expr *value = zero_of(int32_type());
    FOR_EACH (statement, statements) {
        bool gives_value = value_is_used && statement_at == statements.count - 1;
        for (; gives_value && statement.kind == CXCursor_LabelStmt; statement = LAST(children_of(statement)))
            mark_label(l, statement);
        if (gives_value && clang_isExpression(statement.kind))
            value = snapshot(l, lower_value(l, statement), "value");
        else
            lower_statement(l, statement);
    }
    end_scope(l, outer);
    l->outline = outline;
    return value;
}

static const Expr *lower_bit_cast(Lowering *l, CXCursor cursor) {
    const Expr *value = convert_value(l, lower_value(l, last_operand(cursor)), type_for(l, last_operand(cursor)));
    return value->type->size == type_for(l, cursor)->size && !is_array(type_of_cursor(last_operand(cursor)))
               ? reinterpret(l, value, type_for(l, cursor))
               : unsupported(l, cursor, "this cast is not supported in kernels");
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
    case CXCursor_CXXBoolLiteralExpr: return lower_literal(l, cursor);
    case CXCursor_DeclRefExpr: return lower_name(l, cursor);
    case CXCursor_CXXNullPtrLiteralExpr: return zero_of(pointer_type());
    case CXCursor_AddrLabelExpr: return lower_label_address(cursor);
    case CXCursor_ImaginaryLiteral: return lower_imaginary(l, cursor);
    case CXCursor_UnaryOperator: return lower_unary(l, cursor, value_is_used);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: return lower_binary(l, cursor, value_is_used);
    case CXCursor_ConditionalOperator: return lower_conditional(l, cursor, value_is_used);
    case CXCursor_CStyleCastExpr: return lower_cast(l, cursor);
    case CXCursor_UnexposedExpr: return lower_unexposed(l, cursor);
    case CXCursor_CallExpr: return lower_call(l, cursor, value_is_used);
    case CXCursor_UnaryExpr: return lower_size(l, cursor);
    case CXCursor_StmtExpr: return lower_statement_expression(l, cursor, value_is_used);
    case CXCursor_BuiltinBitCastExpr: return lower_bit_cast(l, cursor);
    case CXCursor_GenericSelectionExpr:
        return unsupported(l, cursor,
                           "the choice that this _Generic makes cannot be seen; give its alternatives different types");
    default: return unsupported(l, cursor, "this kind of expression is not supported in kernels");
    }
}

static const Expr *lower_expression(Lowering *l, CXCursor cursor, bool value_is_used) {
    cursor = unwrapped_expression(cursor);
    const char *objection = why_not_computable(type_of_cursor(cursor));
    if (!objection && l->depth >= DEEPEST_EXPRESSION)
        objection = "this expression is nested too deeply";
    if (objection)
        return unsupported(l, cursor, "%s", objection);
    if (type_of_cursor(cursor).kind == CXType_LongDouble)
        note_long_double(l, span_of(cursor));
    l->depth++;
    const Expr *value = is_place(cursor) ? load(l, cursor) : lower_by_kind(l, cursor, value_is_used);
    l->depth--;
    return value->span.file ? value : at(span_of(cursor), value);
}

const Expr *lower_value(Lowering *l, CXCursor cursor) { return lower_expression(l, cursor, true); }

const Expr *lower_condition(Lowering *l, CXCursor cursor) {
    return convert_value(l, lower_value(l, cursor), bool_type());
}

void lower_effects(Lowering *l, CXCursor cursor) { lower_expression(l, cursor, false); }
