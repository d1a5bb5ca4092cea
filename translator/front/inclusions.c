/* Finds the user's own headers. They go into the generated C, so that it compiles from any folder with no -I. */
#include "front/source_text.h"

#include <string.h>

static bool stays_outside(const Front *front, CXFile file) {
    if (clang_Location_isInSystemHeader(clang_getLocationForOffset(front->source->clang, file, 0)))
        return true;
    return starts_with(take_string(clang_getFileName(file)), format("%s/kiln", front->options->include_folder));
}

SourceFile *source_file(Front *front, CXFile file) {
    CXFileUniqueID id;
    if (!file || clang_getFileUniqueID(file, &id))
        return NULL;
    SourceFile **slot = (SourceFile **)table_slot(&front->files, &id, sizeof id);
    if (!*slot) {
        SourceFile *made = *slot = NEW(SourceFile, .path = take_string(clang_getFileName(file)));
        const char *bytes =
            stays_outside(front, file) ? NULL : clang_getFileContents(front->source->clang, file, &made->size);
        made->bytes = bytes ? memcpy(allocate(made->size + 1), bytes, made->size) : NULL;
        made->is_included_once = clang_isFileMultipleIncludeGuarded(front->source->clang, file);
    }
    return (*slot)->bytes ? *slot : NULL;
}

typedef struct {
    CXFile file;
    int count;
} Readings;

static void count_reading(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack, (void)depth;
    Readings *readings = data;
    readings->count += clang_File_isEqual(file, readings->file) != 0;
}

bool is_read_once(const Front *front, CXSourceLocation location) {
    Readings readings = {NULL, 0};
    clang_getExpansionLocation(location, &readings.file, NULL, NULL, NULL);
    clang_getInclusions(front->source->clang, count_reading, &readings);
    return readings.count == 1 || clang_isFileMultipleIncludeGuarded(front->source->clang, readings.file);
}

static void add_inclusion(Front *front, CXCursor directive) {
    SourceFile *header = source_file(front, clang_getIncludedFile(directive));
    if (!span_of(directive).file && clang_getIncludedFile(directive)) {
        const char *path = take_string(clang_File_tryGetRealPathName(clang_getIncludedFile(directive)));
        PUSH(front->program->forced_headers, (ForcedHeader){path, header});
        return;
    }
    if (!header)
        return;
    TextRange text = text_of(front, directive);
    if (!text.file)
        return;
    FOR_EACH (known, text.file->inclusions)
        if (known.directive.begin == text.begin)
            return;
    PUSH(text.file->inclusions, (Inclusion){text, header});
}

void find_inclusions(Front *front, CursorList top_level) {
    front->program->source = source_file(front, clang_getFile(front->source->clang, front->options->path));
    if (!front->program->source)
        report(front->diagnostics, SEVERITY_ERROR, (Span){0}, "cannot translate '%s', which is a system header",
               front->options->path);
    FOR_EACH (cursor, top_level)
        if (cursor.kind == CXCursor_InclusionDirective)
            add_inclusion(front, cursor);
}
