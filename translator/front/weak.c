/* Finds the weak symbols. Their bodies and initial values may not be the program's, so kernels must not copy them. */
#include "base/scan.h"
#include "front/unit.h"

#include <string.h>

typedef struct {
    Unit *unit;
    bool has_word;
} Search;

/* libclang shows nothing of `#pragma weak NAME` and `_Pragma("weak NAME")`. */
static void read_pragmas(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack, (void)depth;
    Search *search = data;
    bool is_system = clang_Location_isInSystemHeader(clang_getLocationForOffset(search->unit->clang, file, 0));
    const char *text = clang_getFileContents(search->unit->clang, file, &(size_t){0});
    if (!text || !strstr(text, "weak"))
        return;
    search->has_word = true;
    for (size_t at = 0; !is_system && text[at]; at = skip_token(text, at)) {
        size_t word = at;
        if (is_token(text, at, "pragma"))
            word = skip_blank(text, skip_token(text, at));
        else if (starts_with(text + at, "\"weak "))
            word = at + 1;
        if (word > at && is_token(text, word, "weak"))
            *string_slot(search->unit->weak, token_text(text, skip_blank(text, skip_token(text, word)))) = search->unit;
    }
}

/* clang drops the attribute from a declaration that follows the definition, and gcc does not. */
static bool says_weak(CXCursor declaration) {
    CursorList children = clang_Cursor_hasAttrs(declaration) ? children_of(declaration) : (CursorList){0};
    FOR_EACH (child, children)
        if (clang_isAttribute(child.kind) && is_among(first_token(child), "weak __weak__"))
            return true;
    if (strstr(printed_attributes(declaration), "gnu::weak]]"))
        return true;
    StringList words = clang_isCursorDefinition(declaration) ? (StringList){0} : tokens_of(declaration);
    FOR_EACH (word, words)
        if (word_at && is_among(word, "weak __weak__") && is_among(words.items[word_at - 1], "( ,"))
            return true;
    return false;
}

static void find_weak_names(Unit *unit) {
    Search search = {unit, false};
    unit->weak = NEW(Table, 0);
    clang_getInclusions(unit->clang, read_pragmas, &search);
    CursorList top_level = search.has_word ? children_of(clang_getTranslationUnitCursor(unit->clang)) : (CursorList){0};
    FOR_EACH (cursor, top_level)
        if ((cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl) &&
            !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) && says_weak(cursor))
            *string_slot(unit->weak, name_of(cursor)) = unit;
}

bool is_weak(const Front *front, CXCursor definition) {
    if (clang_getCursorLinkage(definition) != CXLinkage_External)
        return false;
    Unit *unit = unit_of(front, definition);
    if (unit->kind == UNIT_LIBRARY)
        return false;
    if (!unit->weak)
        find_weak_names(unit);
    return *string_slot(unit->weak, name_of(definition)) != NULL;
}
