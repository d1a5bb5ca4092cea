/* A string ends within its array. Where that has a known size, string functions are given it as a limit, which bounds
 * the memory that they touch and keeps the rows of a table apart. */
#include "front/calls.h"

enum { LONGEST_COPIED = 256 };

/* Each has a form in devlib that takes the limit last. */
static const struct {
    const char *name, *limited;
    int strings; /* how many of the first arguments set a limit */
} functions[] = {
    {"strlen", "strnlen", 1},       {"strcmp", "strncmp", 2},       {"strcasecmp", "strncasecmp", 2},
    {"strchr", "strchr_within", 1}, {"strcpy", "strcpy_within", 2}, {"strcat", "strcat_within", 1},
};

/* People allocate more than the last member says, and use one member of a union as long as another. */
bool may_run_on(CXCursor cursor) {
    if (cursor.kind == CXCursor_ArraySubscriptExpr)
        return false;
    if (cursor.kind != CXCursor_MemberRefExpr)
        return cursor.kind == CXCursor_UnaryOperator;
    CXCursor field = clang_getCursorReferenced(cursor), whole = bare(last_operand(cursor));
    CXType record = type_of_cursor(clang_getCursorSemanticParent(field));
    CursorList fields = fields_of(record);
    bool is_last = clang_equalCursors(clang_getCanonicalCursor(LAST(fields)), clang_getCanonicalCursor(field));
    bool is_first_element = whole.kind == CXCursor_ArraySubscriptExpr && has_only_constants(last_operand(whole));
    return is_union(record) ||
           (is_last && (is_pointer_value(type_of_cursor(whole)) || is_first_element || may_run_on(whole)));
}

int string_room(CXCursor call, int position) {
    CXCursor array = position < clang_Cursor_getNumArguments(call)
                         ? bare(clang_Cursor_getArgument(call, (unsigned)position))
                         : clang_getNullCursor();
    if (clang_Cursor_isNull(array) || !is_array_object(array) || may_run_on(array))
        return 0;
    int64_t size = clang_Type_getSizeOf(type_of_cursor(array));
    return size <= INT32_MAX && clang_Type_getSizeOf(pointee_of(type_of_cursor(array))) == 1 ? (int)size : 0;
}

/* Among the first arguments; 0 if none has a known size. */
static int least_room(CXCursor call, int count) {
    int least = 0;
    for (int position = 0; position < count; position++) {
        int room = string_room(call, position);
        least = room && (!least || room < least) ? room : least;
    }
    return least;
}

/* These have no form with a limit, so they read from a copy. Not where they would leave a pointer into it. */
static const Expr *lower_number_reader(Lowering *l, CXCursor cursor, const char *name) {
    int count = is_among(name, "atoi atol atoll atof")              ? 1
                : is_among(name, "strtod strtof")                   ? 2
                : is_among(name, "strtol strtoll strtoul strtoull") ? 3
                                                                    : 0;
    int room = count && clang_Cursor_getNumArguments(cursor) == count ? string_room(cursor, 0) : 0;
    if (!room || room > LONGEST_COPIED || bare(clang_Cursor_getArgument(cursor, 0)).kind == CXCursor_DeclRefExpr)
        return NULL;
    ExprList arguments = lower_arguments(l, cursor);
    Span span = span_of(cursor);
    if (count == 1 || is_constant(arguments.items[1], 0)) {
        const Expr *copy = address_of(new_local(l, "digits", array_type(integer_type(1, true), room), span));
        call_library(l, "kiln_lib_strcpy_within", EXPRS(copy, arguments.items[0], integer_constant(int64_type(), room)),
                     span);
        arguments.items[0] = copy;
    }
    return convert_value(l, call_library(l, format("kiln_lib_%s", name), arguments, span),
                         value_type(l->front, type_of_cursor(cursor)));
}

const Expr *lower_string_call(Lowering *l, CXCursor cursor, const char *name) {
    for (int i = 0; i < COUNT_OF(functions); i++) {
        int limit = equal(name, functions[i].name) ? least_room(cursor, functions[i].strings) : 0;
        if (!limit || clang_Cursor_getNumArguments(cursor) != (equal(name, "strlen") ? 1 : 2))
            continue;
        ExprList arguments = lower_arguments(l, cursor);
        PUSH(arguments, integer_constant(int64_type(), limit));
        const Expr *value = call_library(l, format("kiln_lib_%s", functions[i].limited), arguments, span_of(cursor));
        return convert_value(l, value, value_type(l->front, type_of_cursor(cursor)));
    }
    return lower_number_reader(l, cursor, name);
}
