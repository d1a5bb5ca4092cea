#include "front/cursor.h"

#include "base/scan.h"
#include "front/hidden.h"
#include "ir/build.h"

const char *take_string(CXString string) {
    const char *text = clang_getCString(string);
    text = format("%s", text ? text : "");
    clang_disposeString(string);
    return text;
}

const char *name_of(CXCursor cursor) { return take_string(clang_getCursorSpelling(cursor)); }

Span span_of(CXCursor cursor) { return span_at(clang_getCursorLocation(cursor)); }

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor parent, CXClientData list) {
    (void)parent;
    PUSH(*(CursorList *)list, cursor);
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult add_operand(CXCursor cursor, CXCursor parent, CXClientData list) {
    return clang_isExpression(cursor.kind) ? add_child(cursor, parent, list) : CXChildVisit_Continue;
}

static enum CXChildVisitResult add_descendant(CXCursor cursor, CXCursor parent, CXClientData list) {
    add_child(cursor, parent, list);
    return CXChildVisit_Recurse;
}

static CursorList collect(CXCursor cursor, CXCursorVisitor visitor) {
    CursorList list = {0};
    clang_visitChildren(cursor, visitor, &list);
    return list;
}

CursorList children_of(CXCursor cursor) { return collect(cursor, add_child); }

CursorList operands_of(CXCursor cursor) { return collect(cursor, add_operand); }

CursorList descendants_of(CXCursor cursor) { return collect(cursor, add_descendant); }

CXCursor last_operand(CXCursor cursor) {
    CursorList operands = operands_of(cursor);
    return operands.count ? LAST(operands) : clang_getNullCursor();
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData list) {
    PUSH(*(CursorList *)list, field);
    return CXVisit_Continue;
}

static StringList read_tokens(CXCursor cursor, StringList *gaps) {
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(cursor);
    CXToken *tokens = NULL;
    unsigned count = 0, end = 0;
    StringList words = {0};
    if (!unit)
        return words;
    clang_tokenize(unit, clang_getCursorExtent(cursor), &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        if (clang_getTokenKind(tokens[i]) == CXToken_Comment)
            continue;
        const char *word = take_string(clang_getTokenSpelling(unit, tokens[i]));
        CXSourceRange extent = clang_getTokenExtent(unit, tokens[i]);
        PUSH(words, word + skip_blank(word, 0)); /* a token may start with a line splice */
        PUSH(*gaps, extent.begin_int_data == end ? "" : " ");
        end = extent.end_int_data;
    }
    clang_disposeTokens(unit, tokens, count);
    return words;
}

StringList tokens_of(CXCursor cursor) { return read_tokens(cursor, &(StringList){0}); }

StringList gaps_between_tokens(CXCursor cursor) {
    StringList gaps = {0};
    read_tokens(cursor, &gaps);
    return gaps;
}

const char *first_token(CXCursor cursor) {
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(cursor);
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(cursor));
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(unit, clang_getRange(start, start), &tokens, &count);
    const char *word = count ? take_string(clang_getTokenSpelling(unit, tokens[0])) : "";
    clang_disposeTokens(unit, tokens, count);
    return word;
}

static const char *printed(CXCursor declaration, bool is_heading) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, is_heading);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, is_heading);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, 0);
    const char *text = take_string(clang_getCursorPrettyPrinted(declaration, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}

const char *printed_in_full(CXCursor declaration) { return printed(declaration, false); }

const char *printed_heading(CXCursor declaration) { return printed(declaration, true); }

const char *printed_attributes(CXCursor declaration) {
    return clang_Cursor_hasAttrs(declaration) ? printed_heading(declaration) : "";
}

CursorList fields_of(CXType record) {
    CursorList fields = {0};
    clang_Type_visitFields(record, add_field, &fields);
    return fields;
}

void **cursor_slot(Table *table, CXCursor declaration) {
    CXCursor canonical = clang_getCanonicalCursor(declaration);
    return table_slot(table, &canonical, sizeof canonical);
}

bool is_implicit_cast(CXCursor cursor) {
    if (cursor.kind != CXCursor_UnexposedExpr)
        return false;
    CursorList children = children_of(cursor);
    return children.count == 1 && clang_isExpression(children.items[0].kind) &&
           clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(children.items[0]));
}

static CXCursor named_declaration(CXCursor expr) {
    expr = bare(expr);
    return expr.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(expr) : clang_getNullCursor();
}

/* The whole has the chosen one's type, which mostly settles it. */
static CXCursor selected_association(CXCursor generic) {
    CursorList operands = operands_of(generic), alike = {0};
    FOR_EACH (each, operands)
        if (each_at > 0 && clang_equalTypes(clang_getCursorType(each), clang_getCursorType(generic)))
            PUSH(alike, each);
    if (alike.count == 1)
        return alike.items[0];
    int selected = hidden_selection(generic, operands.count - 1);
    return selected < 0 ? generic : operands.items[selected + 1];
}

static CXCursor chosen_operand(CXCursor cursor) {
    CursorList operands = operands_of(cursor);
    const Expr *condition = operands.count == 3 && equal(first_token(cursor), "__builtin_choose_expr")
                                ? evaluate_constant(operands.items[0], bool_type())
                                : NULL;
    return condition ? operands.items[condition->integer ? 1 : 2] : cursor;
}

CXCursor unwrapped_expression(CXCursor cursor) {
    CXCursor inner = cursor;
    if (cursor.kind == CXCursor_ParenExpr || (cursor.kind == CXCursor_UnaryOperator &&
                                              clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_Extension))
        inner = last_operand(cursor);
    else if (cursor.kind == CXCursor_GenericSelectionExpr)
        inner = selected_association(cursor);
    else if (cursor.kind == CXCursor_UnexposedExpr)
        inner = chosen_operand(cursor);
    return inner.data[1] == cursor.data[1] ? cursor : unwrapped_expression(inner);
}

CXCursor bare(CXCursor cursor) {
    cursor = unwrapped_expression(cursor);
    return is_implicit_cast(cursor) ? bare(last_operand(cursor)) : cursor;
}

bool has_only_constants(CXCursor cursor) {
    if (cursor.kind == CXCursor_DeclRefExpr)
        return clang_getCursorReferenced(cursor).kind == CXCursor_EnumConstantDecl;
    CursorList children = cursor.kind == CXCursor_UnaryExpr ? (CursorList){0} : children_of(cursor);
    FOR_EACH (child, children)
        if (!has_only_constants(child))
            return false;
    return true;
}

CXCursor called_function(CXCursor call) {
    CursorList operands = operands_of(call);
    CXCursor callee = operands.count ? named_declaration(operands.items[0]) : clang_getNullCursor();
    return callee.kind == CXCursor_FunctionDecl ? callee : clang_getNullCursor();
}

CXCursor annotation_of(CXCursor declaration, const char *prefix) {
    CursorList children = clang_Cursor_hasAttrs(declaration) ? children_of(declaration) : (CursorList){0};
    FOR_EACH (child, children)
        if (child.kind == CXCursor_AnnotateAttr && starts_with(name_of(child), prefix))
            return child;
    return clang_getNullCursor();
}

static bool has_mark(CXCursor declaration, const char *name) {
    CXCursor mark =
        declaration.kind == CXCursor_FunctionDecl ? annotation_of(declaration, name) : clang_getNullCursor();
    return !clang_Cursor_isNull(mark) && equal(name_of(mark), name);
}

/* A call may see only an unmarked prototype, with the marked definition further down. */
static bool is_marked(CXCursor declaration, const char *name) {
    return has_mark(declaration, name) ||
           (declaration.kind == CXCursor_FunctionDecl && has_mark(clang_getCursorDefinition(declaration), name));
}

bool is_compute_function(CXCursor declaration) { return is_marked(declaration, "compute"); }

bool is_grid_kernel(CXCursor declaration) {
    return is_compute_function(declaration) && is_marked(declaration, "kernel");
}

bool is_shared(CXCursor declaration) {
    return declaration.kind == CXCursor_VarDecl && !clang_Cursor_isNull(annotation_of(declaration, "shared"));
}

/* clang pads an atomic struct of an odd size, and gcc does not. */
CXType plain_type(CXType type) {
    type = clang_getCanonicalType(type);
    CXType value = type.kind == CXType_Atomic ? clang_getCanonicalType(clang_Type_getValueType(type)) : type;
    return type.kind != CXType_Atomic || clang_Type_getSizeOf(value) == clang_Type_getSizeOf(type) ? value : type;
}

CXType type_of_cursor(CXCursor cursor) { return plain_type(clang_getCursorType(cursor)); }

bool is_function(CXType type) { return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto; }

bool is_variadic(CXType type) { return type.kind == CXType_FunctionProto && clang_isFunctionTypeVariadic(type); }

bool is_array(CXType type) {
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray;
}

bool is_pointer_value(CXType type) { return type.kind == CXType_Pointer || is_array(type); }

CXType pointee_of(CXType pointer_or_array) {
    return is_array(pointer_or_array) ? clang_getArrayElementType(pointer_or_array)
                                      : clang_getPointeeType(pointer_or_array);
}

bool has_variable_size(CXType type) {
    for (; is_array(type); type = clang_getArrayElementType(type))
        if (type.kind == CXType_VariableArray)
            return true;
    return false;
}

const Expr *evaluate_constant(CXCursor cursor, const Type *type) {
    CXEvalResult result = is_aggregate(type) ? NULL : clang_Cursor_Evaluate(cursor);
    if (!result)
        return NULL;
    const Expr *value = NULL;
    if (clang_EvalResult_getKind(result) == CXEval_Float)
        value = convert(real_constant(float_type(8), clang_EvalResult_getAsDouble(result)), type);
    else if (clang_EvalResult_getKind(result) == CXEval_Int && clang_EvalResult_isUnsignedInt(result))
        value =
            convert(integer_constant(integer_type(8, false), (int64_t)clang_EvalResult_getAsUnsigned(result)), type);
    else if (clang_EvalResult_getKind(result) == CXEval_Int)
        value = convert(integer_constant(int64_type(), clang_EvalResult_getAsLongLong(result)), type);
    clang_EvalResult_dispose(result);
    return value;
}
