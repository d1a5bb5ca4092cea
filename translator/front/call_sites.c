/* Finds the direct calls of compute functions, and checks their launches. */
#include "front/source_text.h"

static bool calls(CXCursor cursor, const char *name) {
    return cursor.kind == CXCursor_CallExpr && equal(name_of(called_function(cursor)), name);
}

static bool calls_compute_function(CXCursor cursor) {
    return cursor.kind == CXCursor_CallExpr && is_compute_function(called_function(cursor));
}

static void add_site(Front *front, CXCursor call) {
    CXSourceRange extent = clang_getCursorExtent(call);
    TextRange text = text_of(front, call);
    const char *callee = name_of(called_function(call));
    /* libclang moves an end that lies in a macro's body out of it, so the last character is checked too. */
    void **seen =
        table_slot(&front->call_sites, (uintptr_t[]){(uintptr_t)text.file, text.begin}, 2 * sizeof(uintptr_t));
    if (!*seen && text.file && is_written_out(clang_getRangeStart(extent)) &&
        is_written_out(clang_getRangeEnd(extent)) && text.file->bytes[text.end - 1] == ')')
        PUSH(front->program->call_sites,
             (CallSite){text, span_of(call), callee, type_of_cursor(call).kind != CXType_Void});
    *seen = front;
}

/* The launch's options would go to the first compute function that runs, not to the one that is launched. */
static void check_arguments(Front *front, CXCursor call) {
    CursorList inside = descendants_of(call);
    FOR_EACH (cursor, inside)
        if (calls_compute_function(cursor))
            report(front->diagnostics, SEVERITY_ERROR, span_of(cursor),
                   "the arguments of a launch call the compute function '%s'; call it first and keep its value in a "
                   "variable",
                   name_of(called_function(cursor)));
}

static bool calls_grid_kernel(CXCursor cursor) {
    return cursor.kind == CXCursor_CallExpr && is_grid_kernel(called_function(cursor));
}

static bool has_option(CXCursor begin, const char *name) {
    CursorList inside = descendants_of(begin);
    FOR_EACH (cursor, inside)
        if (cursor.kind == CXCursor_MemberRef && equal(name_of(cursor), name))
            return true;
    return false;
}

static void check_shape(Front *front, CXCursor begin, CXCursor call) {
    bool has_groups = has_option(begin, "groups"), has_threads = has_option(begin, "threads");
    if (!has_groups || !has_threads)
        report(front->diagnostics, SEVERITY_ERROR, span_of(call),
               "the launch of the grid kernel '%s' has no %s; add its shape, as in '.groups = {32}, .threads = {256}'",
               name_of(called_function(call)),
               has_groups    ? ".threads"
               : has_threads ? ".groups"
                             : ".groups and .threads");
}

static void report_unlaunched(Front *front, CXCursor call) {
    const char *name = name_of(called_function(call));
    report(front->diagnostics, SEVERITY_ERROR, span_of(call),
           "the grid kernel '%s' is called without a launch; write 'KILN_LAUNCH(%s(...), .groups = {...}, .threads = "
           "{...})'",
           name, name);
}

/* Checks the outermost calls of a launched expression. A cursor's descendants follow it in the list. */
static void check_launch(Front *front, CXCursor begin, CXCursor launched) {
    CursorList inside = descendants_of(launched);
    for (int i = 0; i < inside.count; i++) {
        CXCursor call = inside.items[i];
        if (call.kind != CXCursor_CallExpr)
            continue;
        if (calls_grid_kernel(call))
            check_shape(front, begin, call);
        check_arguments(front, call);
        i += descendants_of(call).count;
    }
}

/* KILN_LAUNCH and KILN_ASYNC start with `begin(options, ...), (void)(call)`. */
static bool starts_launch(CXCursor cursor) {
    if (cursor.kind != CXCursor_BinaryOperator || clang_getCursorBinaryOperatorKind(cursor) != CXBinaryOperator_Comma)
        return false;
    CursorList sides = operands_of(cursor);
    return sides.count == 2 &&
           (calls(bare(sides.items[0]), "kiln_launch_begin") || calls(bare(sides.items[0]), "kiln_async_begin"));
}

void find_call_sites(Front *front, CXCursor function) {
    CursorList all = descendants_of(function);
    int launch_end = -1; /* the last cursor of the latest launch */
    FOR_EACH (cursor, all) {
        if (calls_compute_function(cursor))
            add_site(front, cursor);
        if (cursor_at > launch_end && calls_grid_kernel(cursor))
            report_unlaunched(front, cursor);
        if (cursor_at > launch_end && starts_launch(cursor)) {
            check_launch(front, operands_of(cursor).items[0], operands_of(cursor).items[1]);
            launch_end = cursor_at + descendants_of(cursor).count;
        }
    }
}
