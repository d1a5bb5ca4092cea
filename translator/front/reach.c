#include "front/reach.h"

#include "base/scan.h"
#include "front/source_text.h"

#include <string.h>

void add_macro_definitions(Table *macros, SourceFile *file) {
    const char *bytes = file->bytes;
    for (size_t at = 0; bytes[at]; at = bytes[at] == '#' ? skip_directive(bytes, at) : skip_token(bytes, at)) {
        size_t word = bytes[at] == '#' ? skip_blank(bytes, at + 1) : at;
        if (word == at || !is_token(bytes, word, "define"))
            continue;
        size_t name = skip_blank(bytes, skip_token(bytes, word));
        MacroTexts **texts = (MacroTexts **)string_slot(macros, token_text(bytes, name));
        *texts = *texts ? *texts : NEW(MacroTexts, 0);
        PUSH(**texts, (TextRange){file, skip_token(bytes, name), skip_directive(bytes, at)});
    }
}

bool is_reached(Reach *reach, const char *name) { return *string_slot(&reach->names, name) != NULL; }

static bool is_beyond_ascii(const char *literal) {
    for (; *literal; literal += 1 + (*literal == '\\' && literal[1]))
        if ((unsigned char)*literal > 127 || starts_with(literal, "\\u") || starts_with(literal, "\\U"))
            return true;
    return false;
}

static void reach_words(Reach *reach, const char *bytes, size_t at, size_t end, bool is_macro);

static void reach_name(Reach *reach, const char *name) {
    if (is_reached(reach, name))
        return;
    *string_slot(&reach->names, name) = reach;
    const MacroTexts *texts = *string_slot((Table *)reach->macros, name);
    for (int i = 0; texts && i < texts->count; i++)
        reach_words(reach, texts->items[i].file->bytes, texts->items[i].begin, texts->items[i].end, true);
}

static void reach_words(Reach *reach, const char *bytes, size_t at, size_t end, bool is_macro) {
    for (; at < end && bytes[at];
         at = bytes[at] == '#' && !is_macro ? skip_directive(bytes, at) : skip_token(bytes, at)) {
        if (bytes[at] == '"' || bytes[at] == '\'')
            reach->has_non_ascii_text |= is_beyond_ascii(token_text(bytes, at));
        else if (is_name_character(bytes[at]) && !strchr("0123456789", bytes[at]))
            reach_name(reach, token_text(bytes, at));
    }
}

static void reach_text(Reach *reach, TextRange text, bool is_marked) {
    PUSH(reach->texts, (ReachedText){text, is_marked});
    reach_words(reach, text.file->bytes, text.begin, text.end, false);
    FOR_EACH (inclusion, text.file->inclusions) {
        SourceFile *header = inclusion.header;
        if (!header || inclusion.directive.begin < text.begin || inclusion.directive.begin >= text.end ||
            map_get(&reach->seen, header))
            continue;
        map_set(&reach->seen, header, header);
        reach_text(reach, (TextRange){header, 0, header->size}, is_marked);
    }
}

/* Attributes may follow the closing brace, where libclang ends the declaration. */
static size_t end_with_attributes(const char *bytes, size_t end) {
    for (size_t at = skip_blank(bytes, end); is_name_character(bytes[at]); at = skip_blank(bytes, end)) {
        end = skip_token(bytes, at);
        if (bytes[skip_blank(bytes, end)] == '(')
            end = skip_brackets(bytes, skip_blank(bytes, end));
    }
    return end;
}

/* A file of helpers is no part of the generated C, so only its words count. */
static void reach_helper_text(Reach *reach, CXCursor declaration) {
    CXSourceRange extent = clang_getCursorExtent(declaration);
    CXFile file = NULL;
    unsigned begin = 0, end = 0;
    clang_getExpansionLocation(clang_getRangeStart(extent), &file, NULL, NULL, &begin);
    clang_getExpansionLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &end);
    size_t size = 0;
    const char *bytes = file ? clang_getFileContents(clang_Cursor_getTranslationUnit(declaration), file, &size) : NULL;
    if (bytes && end <= size)
        reach_words(reach, bytes, begin,
                    declaration.kind == CXCursor_FunctionDecl ? end : end_with_attributes(bytes, end), false);
}

static void reach_own_text(Reach *reach, CXCursor declaration) {
    if (unit_of(reach->front, declaration)->kind != UNIT_SOURCE) {
        reach_helper_text(reach, declaration);
        return;
    }
    TextRange text = text_of(reach->front, declaration);
    if (text.file && declaration.kind != CXCursor_FunctionDecl)
        text.end = end_with_attributes(text.file->bytes, text.end);
    if (text.file)
        reach_text(reach, text, is_compute_function(declaration));
}

/* The declaration at file scope that a use leads to; a null cursor for a local one. */
static CXCursor declaration_behind(Reach *reach, CXCursor use) {
    CXCursor named = clang_getCursorReferenced(use);
    if (named.kind == CXCursor_EnumConstantDecl || named.kind == CXCursor_FieldDecl)
        named = clang_getCursorSemanticParent(named);
    if (named.kind == CXCursor_ParmDecl || clang_getCursorSemanticParent(named).kind == CXCursor_FunctionDecl ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(named)))
        return clang_getNullCursor();
    CXCursor definition = named.kind == CXCursor_FunctionDecl ? definition_anywhere(reach->front, named)
                                                              : clang_getCursorDefinition(named);
    return clang_Cursor_isNull(definition) && named.kind == CXCursor_VarDecl ? named : definition;
}

void reach_declaration(Reach *reach, CXCursor declaration) {
    if (!clang_isDeclaration(declaration.kind) || *cursor_slot(&reach->seen, declaration))
        return;
    *cursor_slot(&reach->seen, declaration) = reach;
    reach_own_text(reach, declaration);
    CursorList inside = descendants_of(declaration);
    FOR_EACH (each, inside)
        if (each.kind == CXCursor_DeclRefExpr || each.kind == CXCursor_MemberRefExpr || each.kind == CXCursor_TypeRef)
            reach_declaration(reach, declaration_behind(reach, each));
}
