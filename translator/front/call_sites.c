/* Finds the direct calls of compute functions. */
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
static void check_launch(Front *front, CXCursor launched) {
    CursorList inside = descendants_of(launched);
    bool is_outermost = true;
    FOR_EACH (cursor, inside) {
        if (!is_outermost && calls_compute_function(cursor))
            report(front->diagnostics, SEVERITY_ERROR, span_of(cursor),
                   "the arguments of a launch call the compute function '%s'; call it first and keep its value in a "
                   "variable",
                   name_of(called_function(cursor)));
        is_outermost &= cursor.kind != CXCursor_CallExpr;
    }
}

void find_call_sites(Front *front, CXCursor function) {
    CursorList all = descendants_of(function);
    FOR_EACH (cursor, all) {
        if (calls_compute_function(cursor))
            add_site(front, cursor);
        if (cursor.kind != CXCursor_BinaryOperator ||
            clang_getCursorBinaryOperatorKind(cursor) != CXBinaryOperator_Comma)
            continue;
        CursorList sides = operands_of(cursor);
        if (sides.count == 2 && calls(bare(sides.items[0]), "kiln_launch_begin"))
            check_launch(front, sides.items[1]);
    }
}
