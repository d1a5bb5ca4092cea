/* Calls by name: finds the body to use, or hands the call to the file for its kind. */
#include "front/calls.h"

#include <string.h>

static const char type_generic[] = "isnan isinf isinf_sign isfinite isnormal signbit fpclassify isgreater "
                                   "isgreaterequal isless islessequal islessgreater isunordered";

/* ISO C reserves these, so a declaration by hand means the library's function. */
static const char declared_by_hand[] =
    "printf fprintf sprintf snprintf puts putchar abort exit malloc calloc realloc free rand srand atoi atol qsort "
    "bsearch memcpy memmove memset memcmp memchr strlen strcpy strncpy strcat strncat strcmp strncmp strchr strrchr "
    "atof strtod strtol strstr strspn strcspn strpbrk isalpha isdigit isalnum isspace isupper islower toupper tolower";

/* From right to left, as gcc does; C leaves the order open. */
ExprList lower_arguments(Lowering *l, CXCursor cursor) {
    int count = clang_Cursor_getNumArguments(cursor);
    ExprList values = {NEW_ARRAY(const Expr *, count), count, count};
    for (int i = count - 1; i >= 0; i--)
        values.items[i] = lower_value(l, clang_Cursor_getArgument(cursor, (unsigned)i));
    return values;
}

ExprList settled_arguments(Lowering *l, CXCursor cursor) {
    ExprList values = lower_arguments(l, cursor);
    FOR_EACH (value, values)
        values.items[value_at] = settled(l, value);
    return values;
}

const Expr *call_function(Lowering *l, Function *callee, ExprList arguments, Span span) {
    FOR_EACH (argument, arguments)
        arguments.items[argument_at] = convert_value(l, argument, callee->parameters.items[argument_at]->type);
    if (callee->is_closed)
        return call(callee, arguments, span);
    const Expr *result =
        callee->result ? new_local(l, format("%s_result", callee->name), callee->result->type, span) : NULL;
    emit(l, NEW(Stmt, .kind = STMT_CALL, .span = span, .target = result, .callee = as_called_at(callee, span),
                .arguments = arguments));
    return result ? result : zero_of(int32_type());
}

const char *standard_name(CXCursor function) {
    const char *name = name_of(function);
    return starts_with(name, "__builtin_") ? name + strlen("__builtin_") : name;
}

static CXCursor own_definition(Lowering *l, CXCursor function) {
    CXCursor definition = clang_getCursorDefinition(function);
    if (!clang_Cursor_isNull(definition) && !is_weak(l->front, definition))
        return definition;
    return l->unit->kind == UNIT_LIBRARY ? find_in_library(l->front, name_of(function))
                                         : find_in_helper_files(l->front, name_of(function));
}

bool is_standard_function(Lowering *l, CXCursor function) {
    CXCursor definition = clang_getCursorDefinition(function);
    /* With _FORTIFY_SOURCE, glibc wraps its functions in inline ones of the same name. */
    if (!clang_Cursor_isNull(definition) && (clang_Cursor_getStorageClass(definition) != CX_SC_Extern ||
                                             !clang_Location_isInSystemHeader(clang_getCursorLocation(definition))))
        return false;
    const char *name = name_of(function);
    if (starts_with(name, "__builtin_") || clang_Location_isInSystemHeader(clang_getCursorLocation(function)) ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(clang_getCanonicalCursor(function))))
        return true;
    return clang_getCursorLinkage(function) == CXLinkage_External && clang_Cursor_isNull(own_definition(l, function)) &&
           (is_among(name, declared_by_hand) || starts_with(name, "_mm_") ||
            !clang_Cursor_isNull(find_in_library(l->front, format("kiln_dev_%s", name))));
}

static CXCursor library_stand_in(Lowering *l, const char *name) {
    CXCursor definition = find_in_library(l->front, format("kiln_dev_%s", name));
    return clang_Cursor_isNull(definition) ? find_in_library(l->front, format("kiln_lib_%s", name)) : definition;
}

CXCursor definition_for(Lowering *l, CXCursor function) {
    if (is_standard_function(l, function))
        return library_stand_in(l, standard_name(function));
    CXCursor definition = own_definition(l, function);
    return is_grid_kernel(function) || (is_compute_function(definition) && is_variadic(type_of_cursor(definition)))
               ? clang_getNullCursor()
               : definition;
}

/* An old-style call may pass more than the definition takes. */
bool fit_arguments(Lowering *l, CXCursor definition, ExprList *arguments, Span span) {
    int count = clang_Cursor_getNumArguments(definition);
    if (arguments->count < count)
        return false;
    *arguments = is_variadic(type_of_cursor(definition)) ? with_rest_packed(l, *arguments, count, span)
                                                         : list_of_exprs(arguments->items, count);
    return true;
}

static const Expr *call_definition(Lowering *l, CXCursor cursor, CXCursor function, CXCursor definition) {
    ExprList arguments = lower_arguments(l, cursor);
    if (clang_Cursor_isNull(definition))
        return call_on_host(l, cursor, function, arguments);
    if (!fit_arguments(l, definition, &arguments, span_of(cursor)))
        return unsupported(l, cursor, "this call has too few arguments for '%s'", name_of(function));
    const Expr *value = call_function(l, lower_function(l->front, definition), arguments, span_of(cursor));
    /* A declaration by hand may give another type than the definition. */
    return type_of_cursor(cursor).kind == CXType_Void
               ? value
               : convert_value(l, value, value_type(l->front, type_of_cursor(cursor)));
}

static const char *stand_in_name(Lowering *l, CXCursor cursor, const char *name) {
    if (!is_among(name, type_generic))
        return moves_whole_words(l, cursor, name) ? format("%s_words", name) : name;
    CXCursor last = clang_Cursor_getArgument(cursor, (unsigned)clang_Cursor_getNumArguments(cursor) - 1);
    const Type *type = value_type(l->front, type_of_cursor(last));
    return format("%s%s", name, is_long_double(type) ? "l" : type->size <= 4 ? "f" : "");
}

static const Expr *call_standard(Lowering *l, CXCursor cursor, CXCursor function, bool value_is_used) {
    static const Expr *(*const kinds[])(Lowering *, CXCursor, const char *) = {lower_builtin, lower_lane_builtin,
                                                                               lower_string_call, lower_failure};
    const char *name = standard_name(function);
    const Expr *value = lower_memory_call(l, cursor, name, value_is_used);
    for (int i = 0; !value && i < COUNT_OF(kinds); i++)
        value = kinds[i](l, cursor, name);
    if (value)
        return value;
    if (!is_printing(name))
        return call_definition(l, cursor, function, library_stand_in(l, stand_in_name(l, cursor, name)));
    ExprList arguments = lower_arguments(l, cursor);
    value = lower_printing(l, cursor, name, arguments, value_is_used);
    return value ? value : call_on_host(l, cursor, function, arguments);
}

const Expr *lower_call(Lowering *l, CXCursor cursor, bool value_is_used) {
    CXCursor function = called_function(cursor);
    if (clang_Cursor_isNull(function))
        return lower_indirect_call(l, cursor, value_is_used);
    const char *name = name_of(function);
    CursorList operands = operands_of(cursor);
    const Expr *value = lower_mark(l, cursor, name);
    if (value || (value = lower_log_mark(l, cursor, name)) ||
        (value = lower_atomic_builtin(l, cursor, name, (CursorList){operands.items + 1, operands.count - 1, 0})))
        return value;
    return is_standard_function(l, function) ? call_standard(l, cursor, function, value_is_used)
                                             : call_definition(l, cursor, function, definition_for(l, function));
}
