#include "front/source_text.h"

#include "base/scan.h"

static size_t end_of_macro_use(const SourceFile *file, size_t at) {
    at = is_name_character(file->bytes[at]) ? skip_token(file->bytes, at) : at;
    /* One macro may give the name of another, whose arguments then follow. */
    for (size_t next = skip_blank(file->bytes, at); file->bytes[next] == '('; next = skip_blank(file->bytes, at))
        at = skip_brackets(file->bytes, next);
    return at;
}

/* libclang has no function for this outside the main file, but clang marks a location in a macro by its top bit. */
bool is_written_out(CXSourceLocation location) { return location.int_data >> 31 == 0; }

TextRange text_of(Front *front, CXCursor cursor) {
    CXSourceRange extent = clang_getCursorExtent(cursor);
    CXFile first = NULL, last = NULL;
    unsigned begin = 0, end = 0;
    clang_getExpansionLocation(clang_getRangeStart(extent), &first, NULL, NULL, &begin);
    clang_getExpansionLocation(clang_getRangeEnd(extent), &last, NULL, NULL, &end);
    SourceFile *file = source_file(front, first);
    if (!file || file != source_file(front, last) || end < begin)
        return (TextRange){0};
    return (TextRange){file, begin, is_written_out(clang_getRangeEnd(extent)) ? end : end_of_macro_use(file, end)};
}

static bool needs_semicolon(CXCursor statement) {
    switch (statement.kind) {
    case CXCursor_CompoundStmt:
    case CXCursor_DeclStmt:
    case CXCursor_NullStmt: return false;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_IfStmt:
    case CXCursor_SwitchStmt:
    case CXCursor_LabelStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_UnexposedStmt: {
        CursorList children = children_of(statement);
        return children.count && needs_semicolon(LAST(children));
    }
    default: return true;
    }
}

TextRange statement_text(Front *front, CXCursor statement) {
    TextRange text = text_of(front, statement);
    if (text.file && needs_semicolon(statement)) {
        size_t next = skip_blank(text.file->bytes, text.end);
        if (text.file->bytes[next] == ';')
            text.end = next + 1;
    }
    return text;
}

/* Statements from one macro all claim that macro's text, so they collide with a neighbour or with their parent. */
static void mark_children(const Outline *parent, size_t ceiling) {
    if (parent->ends_in_own_token && parent->text.end - 1 < ceiling)
        ceiling = parent->text.end - 1;
    size_t floor = parent->text.begin + 1;
    FOR_EACH (child, parent->children) {
        if (!child->text.file || child->text.file != parent->text.file)
            continue;
        size_t limit = ceiling;
        const Outline *next = child_at + 1 < parent->children.count ? parent->children.items[child_at + 1] : NULL;
        if (next && next->text.file == child->text.file && next->text.begin < limit)
            limit = next->text.begin;
        child->is_spliceable = child->text.begin >= floor && child->text.end <= limit;
        floor = child->text.end > floor ? child->text.end : floor;
        mark_children(child, limit);
    }
}

void find_spliceable(Outline *body) {
    body->is_spliceable = true;
    mark_children(body, body->text.end);
}
