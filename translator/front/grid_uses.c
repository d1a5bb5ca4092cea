/* Identifiers, barriers and shared variables mean nothing on the host. Finds those that it would come to. */
#include "front/lower.h"

typedef struct Caller {
    CXCursor call;
    const struct Caller *outer;
} Caller;

typedef struct {
    Front *front;
    Table seen;
    bool is_in_kernel; /* the functions are only being noted */
} Search;

static void report_use(const Search *s, CXCursor use, const char *what, CXCursor function, const Caller *caller) {
    report(s->front->diagnostics, SEVERITY_ERROR, span_of(use),
           "%s is used outside a grid kernel, in '%s'; mark the function that is launched KILN_KERNEL", what,
           name_of(function));
    for (; caller; caller = caller->outer)
        report(s->front->diagnostics, SEVERITY_NOTE, span_of(caller->call), "the host calls '%s' here",
               name_of(called_function(caller->call)));
}

static void search(Search *s, CXCursor function, const Caller *caller) {
    void **seen = cursor_slot(&s->seen, function);
    if (*seen || clang_Location_isInSystemHeader(clang_getCursorLocation(function)))
        return;
    *seen = s;
    CursorList inside = descendants_of(function);
    FOR_EACH (each, inside) {
        const char *what = is_shared(each)                  ? "KILN_SHARED"
                           : each.kind == CXCursor_CallExpr ? grid_function_name(each)
                                                            : NULL;
        if (what && !s->is_in_kernel)
            report_use(s, each, what, function, caller);
        CXCursor callee =
            each.kind == CXCursor_CallExpr ? clang_getCursorDefinition(called_function(each)) : clang_getNullCursor();
        if (s->is_in_kernel && each.kind == CXCursor_DeclRefExpr)
            callee = clang_getCursorDefinition(each);
        if (callee.kind == CXCursor_FunctionDecl && !is_grid_kernel(callee))
            search(s, callee, &(Caller){each, caller});
    }
}

static bool is_definition(CXCursor cursor) {
    return cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor) &&
           !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
}

void check_grid_uses(Front *front, CursorList top_level) {
    Search kernels = {front, .is_in_kernel = true}, host = {.front = front};
    bool has_main = false;
    FOR_EACH (cursor, top_level) {
        if (is_shared(cursor))
            report(front->diagnostics, SEVERITY_ERROR, span_of(cursor),
                   "KILN_SHARED is used outside a grid kernel; declare '%s' in the kernel or in a helper",
                   name_of(cursor));
        if (is_definition(cursor) && is_grid_kernel(cursor))
            search(&kernels, cursor, NULL);
        has_main |= is_definition(cursor) && equal(name_of(cursor), "main");
    }
    /* A file with no `main` may hold helpers for another file's kernels. */
    FOR_EACH (cursor, top_level)
        if (is_definition(cursor) && !is_grid_kernel(cursor) &&
            (is_compute_function(cursor) || equal(name_of(cursor), "main")))
            search(&host, cursor, NULL);
    FOR_EACH (cursor, top_level)
        if (has_main && is_definition(cursor) && clang_getCursorLinkage(cursor) == CXLinkage_External &&
            !clang_Cursor_isFunctionInlined(cursor) && !*cursor_slot(&kernels.seen, cursor))
            search(&host, cursor, NULL);
}
