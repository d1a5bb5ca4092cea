/* libclang's locations as the places that messages and traces name. */
#include "front/source_text.h"

static const char *interned(CXString string) {
    static Table paths;
    const char **path = (const char **)string_slot(&paths, clang_getCString(string));
    if (!*path)
        *path = format("%s", clang_getCString(string));
    clang_disposeString(string);
    return *path;
}

/* Null for a macro of the system's. Before version 19, libclang gives the place of the use instead. */
static const Span *place_in_macro(CXSourceLocation location, CXFile used_in, unsigned used_at) {
    CXFile file = NULL;
    unsigned line = 0, column = 0, offset = 0;
    clang_getSpellingLocation(location, &file, &line, &column, &offset);
    if (!file || (offset == used_at && clang_File_isEqual(file, used_in)))
        return NULL;
    const char *path = interned(clang_getFileName(file));
    return starts_with(path, "/usr/") ? NULL : NEW(Span, .file = path, .line = (int)line, .column = (int)column);
}

/* A token of a macro's argument is placed where it is written, and one of its body at the macro's use. #line counts. */
Span span_at(CXSourceLocation location) {
    CXFile file = NULL;
    unsigned line = 0, column = 0, offset = 0, line_of_use = 0, presumed_line = 0;
    clang_getFileLocation(location, &file, &line, &column, &offset);
    if (!file)
        return (Span){0};
    CXString path;
    clang_getPresumedLocation(location, &path, &presumed_line, NULL);
    Span span = {.file = interned(path), .line = (int)presumed_line, .column = (int)column};
    if (is_written_out(location))
        return span;
    clang_getExpansionLocation(location, NULL, &line_of_use, NULL, NULL);
    span.line += (int)line - (int)line_of_use;
    span.in_macro = place_in_macro(location, file, offset);
    return span;
}
