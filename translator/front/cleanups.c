/* The cleanup attribute. Each way out of a variable's scope gets its own call of the function. */
#include "front/calls.h"

#include <string.h>

struct Cleanup {
    CXCursor declaration;
    Function *function;
    const Label *on_break, *on_continue; /* those jumps leave its scope as long as they lead here */
    const Cleanup *outer;
};

/* libclang has no cursor for the attribute, but prints it. */
static const char *cleanup_name(CXCursor declaration) {
    const char *found = strstr(printed_attributes(declaration), "cleanup(");
    const char *name = found ? found + strlen("cleanup(") : NULL;
    return name ? format("%.*s", (int)strcspn(name, ")"), name) : NULL;
}

static CXCursor definition_named(Lowering *l, const char *name) {
    CursorList top_level = children_of(clang_getTranslationUnitCursor(l->unit->clang));
    FOR_EACH (cursor, top_level)
        if (cursor.kind == CXCursor_FunctionDecl && equal(name_of(cursor), name))
            return definition_for(l, cursor);
    return clang_getNullCursor();
}

static bool takes_one_argument(CXCursor definition) {
    return clang_Cursor_getNumArguments(definition) == 1 && !is_variadic(type_of_cursor(definition));
}

void add_cleanup(Lowering *l, CXCursor declaration) {
    const char *name = cleanup_name(declaration);
    if (!name)
        return;
    l->has_unseen_scopes = true;
    CXCursor definition = definition_named(l, name);
    if (may_be_in_kernel(l) && takes_one_argument(definition))
        l->cleanups =
            NEW(Cleanup, declaration, lower_function(l->front, definition), l->on_break, l->on_continue, l->cleanups);
    else
        unsupported(l, declaration, "'%s' has the cleanup function '%s', which kernels cannot call",
                    name_of(declaration), name);
}

static void emit_cleanup(Lowering *l, const Cleanup *cleanup) {
    const Var *var = variable_for(l, cleanup->declaration);
    call_function(l, cleanup->function, EXPRS(var->is_sized_array ? variable(var) : address_of(variable(var))),
                  var->span);
}

void end_scope(Lowering *l, const Cleanup *outer) {
    for (; l->cleanups != outer; l->cleanups = l->cleanups->outer)
        emit_cleanup(l, l->cleanups);
}

void leave_scopes(Lowering *l, const Label *target, Span span) {
    for (const Cleanup *each = l->cleanups; each; each = each->outer)
        if (target == l->on_return || target == each->on_break || target == each->on_continue)
            emit_cleanup(l, each);
    emit(l, exit_block(target, span));
}

static int position_of(CursorList all, CXCursor wanted) {
    FOR_EACH (each, all)
        if (each.kind == wanted.kind &&
            clang_equalLocations(clang_getCursorLocation(each), clang_getCursorLocation(wanted)))
            return each_at;
    return -1;
}

/* A cursor's descendants follow it in the list, so the last block that holds the declaration is the innermost. */
static bool is_in_scope(const Lowering *l, CXCursor label, CXCursor declaration) {
    CursorList all = descendants_of(l->definition);
    FOR_EACH_REVERSED (scope, all) {
        bool is_scope = scope.kind == CXCursor_CompoundStmt || scope.kind == CXCursor_ForStmt;
        CursorList inside = is_scope ? descendants_of(scope) : (CursorList){0};
        if (position_of(inside, declaration) >= 0)
            return position_of(inside, label) > position_of(inside, declaration);
    }
    return false;
}

void leave_scopes_for(Lowering *l, CXCursor label) {
    for (const Cleanup *each = l->cleanups; each && !is_in_scope(l, label, each->declaration); each = each->outer)
        emit_cleanup(l, each);
}
