/* Finds the user's own headers. They go into the generated C, so that it compiles from any folder with no -I. */
#include "front/dialect.h"
#include "front/source_text.h"

#include <string.h>

static bool is_system_at(const Front *front, CXFile file, size_t offset) {
    return clang_Location_isInSystemHeader(clang_getLocationForOffset(front->source->clang, file, (unsigned)offset));
}

/* With `#pragma GCC system_header`, which would mean nothing in the main file. */
static bool calls_itself_system(const Front *front, CXFile file) {
    size_t size = 0;
    const char *text = is_system_at(front, file, 0) ? NULL : clang_getFileContents(front->source->clang, file, &size);
    return text && strstr(text, "system_header") && is_system_at(front, file, size - 1);
}

static bool stays_outside(const Front *front, CXFile file) {
    if (is_system_at(front, file, 0) || calls_itself_system(front, file))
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
        char *copy = bytes ? memcpy(allocate(made->size + 1), bytes, made->size) : NULL;
        if (copy && front->source->renamed_files.count)
            restore_macro_names(copy);
        made->bytes = copy;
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

int times_read(const Front *front, CXFile file) {
    Readings readings = {file, 0};
    clang_getInclusions(front->source->clang, count_reading, &readings);
    return readings.count;
}

/* clang_getSkippedRanges knows only a file's first reading. */
SkippedList skipped_in(const Front *front, CXFile file) {
    CXSourceRangeList *all = clang_getAllSkippedRanges(front->source->clang);
    SkippedList own = {0};
    for (unsigned i = 0; i < all->count; i++) {
        CXFile found = NULL;
        Skipped range = {0, 0};
        clang_getFileLocation(clang_getRangeStart(all->ranges[i]), &found, NULL, NULL, &range.begin);
        clang_getFileLocation(clang_getRangeEnd(all->ranges[i]), NULL, NULL, NULL, &range.end);
        if (clang_File_isEqual(found, file))
            PUSH(own, range);
    }
    clang_disposeSourceRangeList(all);
    return own;
}

int times_skipped(SkippedList skipped, size_t from, size_t to) {
    int count = 0;
    FOR_EACH (range, skipped)
        count += range.begin <= from && to < range.end;
    return count;
}

bool is_read_once(const Front *front, CXSourceLocation location) {
    CXFile file = NULL;
    unsigned at = 0;
    clang_getExpansionLocation(location, &file, NULL, NULL, &at);
    int readings = times_read(front, file);
    return readings == 1 || clang_isFileMultipleIncludeGuarded(front->source->clang, file) ||
           readings - times_skipped(skipped_in(front, file), at, at) == 1;
}

static void add_inclusion(Front *front, CXCursor directive) {
    CXFile file = clang_getIncludedFile(directive);
    if (!file || is_dialect_header(file))
        return;
    SourceFile *header = source_file(front, file);
    const char *path = take_string(clang_File_tryGetRealPathName(file));
    if (!span_of(directive).file) {
        PUSH(front->program->forced_headers, (ForcedHeader){path, header});
        return;
    }
    if (!header && !calls_itself_system(front, file))
        return;
    TextRange text = text_of(front, directive);
    if (!text.file)
        return;
    FOR_EACH (known, text.file->inclusions)
        if (known.directive.begin == text.begin)
            return;
    PUSH(text.file->inclusions, (Inclusion){text, header, path});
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
