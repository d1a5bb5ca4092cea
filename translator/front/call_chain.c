#include "front/call_chain.h"

#include "base/paths.h"
#include "front/source_text.h"

typedef struct Call {
    CXCursor callee; /* its definition */
    Span span;
    const struct Call *caller;
} Call;

static CXCursor marked_definition(Front *front, const Function *function) {
    if (!front->marked_definitions.count) {
        CursorList top_level = children_of(clang_getTranslationUnitCursor(front->source->clang));
        FOR_EACH (cursor, top_level)
            if (is_compute_function(cursor) && clang_isCursorDefinition(cursor))
                *string_slot(&front->marked_definitions, name_of(cursor)) = duplicate(&cursor, sizeof cursor);
    }
    const CXCursor *definition = *string_slot(&front->marked_definitions, function->name);
    return definition ? *definition : clang_getNullCursor();
}

static bool is_before(Span a, Span b) { return a.line < b.line || (a.line == b.line && a.column < b.column); }

static bool contains(CXCursor definition, Span span) {
    CXSourceRange extent = clang_getCursorExtent(definition);
    Span begin = span_at(clang_getRangeStart(extent)), end = span_at(clang_getRangeEnd(extent));
    return begin.file && equal(begin.file, span.file) && !is_before(span, begin) && !is_before(end, span);
}

/* Breadth first, so that the chain is a shortest one. */
static const Call *find_chain(Front *front, CXCursor root, Span from, Span at) {
    LIST(Call *) queue = {0};
    Table seen = {0};
    PUSH(queue, NEW(Call, .callee = root));
    FOR_EACH (call, queue) {
        if (contains(call->callee, at))
            return call;
        CursorList inside = descendants_of(call->callee);
        FOR_EACH (cursor, inside) {
            CXCursor named = cursor.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(cursor) : cursor;
            if (named.kind != CXCursor_FunctionDecl || (!call->caller && is_before(span_of(cursor), from)))
                continue;
            CXCursor callee = *cursor_slot(&seen, named) ? clang_getNullCursor() : definition_anywhere(front, named);
            *cursor_slot(&seen, named) = front;
            if (!clang_Cursor_isNull(callee))
                PUSH(queue, NEW(Call, callee, span_of(cursor), call));
        }
    }
    return NULL;
}

/* A place in a macro's argument says nothing of the macro, whose body may well hold the cause. */
static void note_macro_around(Front *front, CXCursor function, Span at) {
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(function);
    CursorList inside = at.in_macro ? (CursorList){0} : descendants_of(function);
    FOR_EACH (cursor, inside) {
        CXSourceLocation location = clang_getCursorLocation(cursor);
        if (is_written_out(location) || is_before(span_at(location), at) || is_before(at, span_at(location)))
            continue;
        CXFile file = NULL;
        unsigned offset = 0;
        clang_getExpansionLocation(location, &file, NULL, NULL, &offset);
        CXCursor macro =
            clang_getCursorReferenced(clang_getCursor(unit, clang_getLocationForOffset(unit, file, offset)));
        Span defined = macro.kind == CXCursor_MacroDefinition ? span_of(macro) : (Span){0};
        if (defined.file && !is_kilns_file(defined.file) &&
            !clang_Location_isInSystemHeader(clang_getCursorLocation(macro)))
            report(front->diagnostics, SEVERITY_NOTE, defined, "in an argument of macro '%s'", name_of(macro));
        return;
    }
}

void note_call_chain(const Program *program, const Function *marked, Span from, Span at) {
    Front *front = program->front;
    CXCursor root = marked_definition(front, marked);
    const Call *call = at.file && !clang_Cursor_isNull(root) ? find_chain(front, root, from, at) : NULL;
    if (call)
        note_macro_around(front, call->callee, at);
    for (; call && call->caller; call = call->caller)
        report(front->diagnostics, SEVERITY_NOTE, call->span, "in '%s', which '%s' calls here", name_of(call->callee),
               name_of(call->caller->callee));
}
