#include "host/edits.h"

#include "base/scan.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_INCLUDE = 200 };

typedef struct {
    size_t begin, end;
    const char *text;
    SourceFile *header;
    int order;
} Edit;
typedef LIST(Edit) EditList;

static EditList *edits_of(Edits *edits, const SourceFile *file) {
    if (!map_get(&edits->by_file, file))
        map_set(&edits->by_file, file, NEW(EditList, 0));
    return map_get(&edits->by_file, file);
}

void insert_text(Edits *edits, SourceFile *file, size_t offset, const char *text) {
    PUSH(*edits_of(edits, file), (Edit){offset, offset, text, NULL, edits->count++});
}

void erase_text(Edits *edits, TextRange range) {
    PUSH(*edits_of(edits, range.file), (Edit){range.begin, range.end, "", NULL, edits->count++});
}

static int compare_edits(const void *left, const void *right) {
    const Edit *a = left, *b = right;
    if (a->begin != b->begin)
        return a->begin < b->begin ? -1 : 1;
    return (a->end > a->begin) != (b->end > b->begin) ? (a->end > a->begin) - (b->end > b->begin) : a->order - b->order;
}

static TextRange find_pragma_once(const SourceFile *file) {
    const char *bytes = file->bytes;
    for (size_t at = 0; file->is_included_once && bytes[at]; at = skip_token(bytes, at)) {
        size_t word = bytes[at] == '#' ? skip_blank(bytes, at + 1) : at;
        if (word > at && starts_with(bytes + word, "pragma") && starts_with(bytes + skip_blank(bytes, skip_token(bytes, word)), "once"))
            return (TextRange){(SourceFile *)file, at, skip_directive(bytes, at)};
    }
    return (TextRange){0};
}

bool has_pragma_once(const SourceFile *file) { return find_pragma_once(file).file != NULL; }

static EditList sorted_edits(Edits *edits, SourceFile *file) {
    EditList all = {0};
    FOR_EACH (edit, *edits_of(edits, file))
        PUSH(all, edit);
    FOR_EACH (inclusion, file->inclusions)
        PUSH(all, (Edit){inclusion.directive.begin, skip_directive(file->bytes, inclusion.directive.begin), "", inclusion.header, 0});
    TextRange once = find_pragma_once(file);
    if (once.file)
        PUSH(all, (Edit){once.begin, once.end, "", NULL, 0});
    if (all.count)
        qsort(all.items, (size_t)all.count, sizeof(Edit), compare_edits);
    return all;
}

static int count_lines(const char *bytes, size_t begin, size_t end) {
    int lines = 0;
    for (size_t at = begin; at < end; at++)
        lines += bytes[at] == '\n';
    return lines;
}

/* A conditional must outlive the text around it, or its other half would be left alone. */
static void write_erased(const char *bytes, Edit edit, Text *out) {
    for (size_t at = edit.begin; at < edit.end;) {
        bool is_directive = bytes[at] == '#' && at > edit.begin && !starts_with(bytes + skip_blank(bytes, at + 1), "pragma");
        size_t end = is_directive ? skip_directive(bytes, at) : skip_token(bytes, at);
        end = end > at ? end : at + 1;
        if (is_directive)
            text_append(out, bytes + at, end - at);
        for (int lines = is_directive ? 0 : count_lines(bytes, at, end < edit.end ? end : edit.end); lines > 0; lines--)
            text_add(out, "\n");
        at = end;
    }
}

static void write_file(Edits *edits, SourceFile *file, Text *out, int depth);

/* Compilers forgive what a header leaves unused, but this one is now part of the main file. */
static void write_header(Edits *edits, SourceFile *header, Text *out, int depth) {
    if (header->is_included_once)
        text_add(out, "\nKILN_RT_HEADER_BEGIN");
    text_add(out, "\n");
    write_file(edits, header, out, depth + 1);
    if (header->is_included_once)
        text_add(out, "KILN_RT_QUIET_END\n");
}

static void write_file(Edits *edits, SourceFile *file, Text *out, int depth) {
    map_set(&edits->written, file, file);
    EditList all = sorted_edits(edits, file);
    size_t at = starts_with(file->bytes, "\xef\xbb\xbf") ? 3 : 0;
    int line = 1;
    text_add(out, format("#line 1 %s\n", quoted(file->path)));
    FOR_EACH (edit, all) {
        if (edit.begin < at)
            continue;
        text_append(out, file->bytes + at, edit.begin - at);
        text_add(out, edit.text);
        line += count_lines(file->bytes, at, edit.end);
        bool is_repeat = edit.header && edit.header->is_included_once && map_get(&edits->written, edit.header);
        if (edit.header && !is_repeat && depth < DEEPEST_INCLUDE && edit.header != file) {
            write_header(edits, edit.header, out, depth);
            text_add(out, format("#line %d %s\n", line, quoted(file->path)));
        } else if (edit.header && !is_repeat) {
            text_add(out, format("#include %s", quoted(edit.header->path)));
        } else {
            write_erased(file->bytes, edit, out);
        }
        at = edit.end;
    }
    text_append(out, file->bytes + at, file->size - at);
    text_add(out, "\n\n"); /* the last line may end in a splice */
}

void write_edited(Edits *edits, SourceFile *file, Text *out) { write_file(edits, file, out, 0); }
