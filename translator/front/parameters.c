/* Spells the types in which a compute function's parameters are saved, and finds what ties it to its thread. */
#include "front/parameters.h"

#include <string.h>

static bool uses_thread_storage(CXCursor definition, Table *seen) {
    void **slot = cursor_slot(seen, definition);
    if (*slot)
        return false;
    *slot = seen;
    CursorList all = descendants_of(definition);
    FOR_EACH (cursor, all) {
        if (cursor.kind != CXCursor_DeclRefExpr)
            continue;
        CXCursor named = clang_getCursorReferenced(cursor), helper = clang_getCursorDefinition(named);
        if (named.kind == CXCursor_VarDecl && clang_getCursorTLSKind(named) != CXTLS_None)
            return true;
        if (helper.kind == CXCursor_FunctionDecl && uses_thread_storage(helper, seen))
            return true;
    }
    return false;
}

/* A vector is passed by rules that depend on each function's target. */
static bool is_savable(CXCursor parameter, CXType type, const char *spelling) {
    return *name_of(parameter) && type.kind != CXType_Vector && type.kind != CXType_ExtVector &&
           !strstr(spelling, "(unnamed") && !strstr(spelling, "(anonymous");
}

/* An inline definition may have no symbol for a call that is not inlined. */
static bool has_symbol(CXCursor definition) {
    return !clang_Cursor_isFunctionInlined(definition) || clang_getCursorLinkage(definition) != CXLinkage_External;
}

void find_saved_types(ComputeFunction *compute, CXCursor definition) {
    compute->can_move = has_symbol(definition) && !is_variadic(type_of_cursor(definition)) && !compute->never_returns &&
                        !uses_thread_storage(definition, &(Table){0});
    for (int i = 0; i < clang_Cursor_getNumArguments(definition); i++) {
        CXCursor parameter = clang_Cursor_getArgument(definition, (unsigned)i);
        CXType type = type_of_cursor(parameter);
        const char *spelling =
            is_pointer_value(type) || is_function(type) ? NULL : take_string(clang_getTypeSpelling(type));
        compute->can_move &= is_savable(parameter, type, spelling ? spelling : "");
        PUSH(compute->saved_types, spelling);
    }
}
