#include "host/edits.h"

#include "base/scan.h"
#include "host/assumptions.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_INCLUDE = 200, WIDEST_LINE = 200 };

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

void insert_text_first(Edits *edits, SourceFile *file, size_t offset, const char *text) {
    PUSH(*edits_of(edits, file), (Edit){offset, offset, text, NULL, -++edits->count});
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
        if (word > at && is_token(bytes, word, "pragma") &&
            is_token(bytes, skip_blank(bytes, skip_token(bytes, word)), "once"))
            return (TextRange){(SourceFile *)file, at, skip_directive(bytes, at)};
    }
    return (TextRange){0};
}

bool has_pragma_once(const SourceFile *file) { return find_pragma_once(file).file != NULL; }

/* A line may end in LF, CR LF or CR. */
static int count_lines(const char *bytes, size_t begin, size_t end) {
    int lines = 0;
    for (size_t at = begin; at < end; at++)
        lines += bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n');
    return lines;
}

/* Steps through a file's text, and knows what the compiler calls each line, after the file's own #line directives. */
typedef struct {
    const char *bytes;
    size_t at;
    int line;
    const char *name; /* as a string literal */
    bool is_lost;     /* after a #line whose number is a macro */
} Position;

static Position start_of(const SourceFile *file) { return (Position){file->bytes, 0, 1, quoted(file->path), false}; }

static void read_line_directive(Position *position) {
    const char *bytes = position->bytes;
    size_t word = skip_blank(bytes, position->at + 1), end = skip_directive(bytes, position->at);
    size_t number = is_token(bytes, word, "line") ? skip_blank(bytes, skip_token(bytes, word)) : word;
    if (number >= end || !isdigit((unsigned char)bytes[number])) {
        position->is_lost |= number != word;
        return;
    }
    size_t name = skip_blank(bytes, skip_token(bytes, number));
    position->line = (int)strtol(bytes + number, NULL, 10) - 1 - count_lines(bytes, position->at, end);
    if (name < end && bytes[name] == '"')
        position->name = format("%.*s", (int)(skip_token(bytes, name) - name), bytes + name);
}

/* The directive that gives the line `further` lines after this offset its number. Offsets must not decrease. */
static const char *line_directive(Position *position, size_t offset, int further) {
    while (position->at < offset && position->bytes[position->at]) {
        size_t next = skip_token(position->bytes, position->at);
        if (position->bytes[position->at] == '#' && starts_line(position->bytes, position->at))
            read_line_directive(position);
        position->line += count_lines(position->bytes, position->at, next);
        position->at = next;
    }
    return format("#line %d %s", position->line + further, position->name);
}

/* For `"name"` at this place, where that file lies beside this one. */
static void add_full_path(const SourceFile *file, size_t at, EditList *all) {
    size_t end = skip_token(file->bytes, at);
    const char *slash = strrchr(file->path, '/');
    char *path = file->bytes[at] != '"' ? NULL
                                        : realpath(format("%.*s%.*s", slash ? (int)(slash + 1 - file->path) : 0,
                                                          file->path, (int)(end - at) - 2, file->bytes + at + 1),
                                                   NULL);
    if (path && !strpbrk(path, "\"\n"))
        PUSH(*all, (Edit){at, end, format("\"%s\"", path), NULL, 0});
    free(path);
}

static bool is_forbidden(const SourceFile *file, size_t directive) {
    FOR_EACH (offset, file->untaken_branches)
        if (offset == directive)
            return true;
    return false;
}

static void forbid_branch(Position *position, size_t directive, bool is_endif, EditList *all) {
    const char *error = untaken_branch_text(line_directive(position, directive, 0));
    size_t at = is_endif ? directive : skip_directive(position->bytes, directive);
    PUSH(*all, (Edit){at, at, is_endif ? format("#else\n%s\n", error) : format("\n%s", error), NULL, -1});
}

/* The user's compiler may take other branches than libclang did. It must find the headers that those name, and not miss
 * a #line in the branches that it skips. */
static void add_conditional_edits(const SourceFile *file, EditList *all) {
    bool has_new_lines = all->count || file->untaken_branches.count;
    const char *bytes = file->bytes;
    Position position = start_of(file);
    for (size_t at = 0, next = 0; bytes[at]; at = next) {
        next = skip_token(bytes, at);
        size_t word = bytes[at] == '#' ? skip_blank(bytes, next) : at, word_end = skip_token(bytes, word);
        const char *name = word > at ? token_text(bytes, word) : "";
        if (equal(name, "include"))
            add_full_path(file, skip_blank(bytes, word_end), all);
        else if (starts_with(bytes + at, "__has_include") && bytes[skip_blank(bytes, next)] == '(')
            add_full_path(file, skip_blank(bytes, skip_blank(bytes, next) + 1), all);
        if (word > at && is_forbidden(file, at))
            forbid_branch(&position, at, equal(name, "endif"), all);
        if (has_new_lines && is_among(name, "else elif elifdef elifndef endif")) {
            size_t end = skip_directive(bytes, at);
            const char *directive = line_directive(&position, end, 1);
            if (!position.is_lost)
                PUSH(*all, (Edit){end, end, format("\n%s", directive), NULL, 0});
        }
    }
}

/* The compiler would give the name of the generated file. */
static void add_base_file_edits(const Edits *edits, const SourceFile *file, EditList *all) {
    const char *bytes = file->bytes;
    bool is_tested = false;
    for (size_t at = strstr(bytes, "__BASE_FILE__") ? 0 : file->size; bytes[at];
         at = skip_blank(bytes, skip_token(bytes, at))) {
        if (is_token(bytes, at, "__BASE_FILE__") && !is_tested)
            PUSH(*all, (Edit){at, skip_token(bytes, at), quoted(edits->source->path), NULL, 0});
        if (bytes[at] != '(')
            is_tested = is_among(token_text(bytes, at), "ifdef ifndef defined define undef");
    }
}

static EditList sorted_edits(Edits *edits, SourceFile *file) {
    EditList all = {0};
    FOR_EACH (edit, *edits_of(edits, file))
        PUSH(all, edit);
    FOR_EACH (inclusion, file->inclusions)
        PUSH(all, (Edit){inclusion.directive.begin, skip_directive(file->bytes, inclusion.directive.begin),
                         inclusion.header ? "" : format("#include \"%s\"", inclusion.path), inclusion.header, 0});
    add_conditional_edits(file, &all);
    add_base_file_edits(edits, file, &all);
    TextRange once = find_pragma_once(file);
    if (once.file)
        PUSH(all, (Edit){once.begin, once.end, "", NULL, 0});
    if (all.count)
        qsort(all.items, (size_t)all.count, sizeof(Edit), compare_edits);
    return all;
}

/* Goes on with the line at its own column, so that the compiler's carets point to the right place. */
static void resume_line(Position *position, size_t at, Text *out) {
    const char *bytes = position->bytes;
    int column = 0;
    while ((size_t)column < at && column < WIDEST_LINE && !strchr("\r\n", bytes[at - (size_t)column - 1]))
        column++;
    if (column == WIDEST_LINE || strchr("\r\n#", bytes[at + strspn(bytes + at, " \t")]))
        return;
    const char *directive = line_directive(position, at, 0);
    if (!position->is_lost)
        text_add(out, format("\n%s\n%*s", directive, column, ""));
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
    Position position = start_of(file);
    text_line(out, "%s", line_directive(&position, 0, 0));
    FOR_EACH (edit, all) {
        if (edit.begin < at)
            continue;
        text_append(out, file->bytes + at, edit.begin - at);
        text_add(out, edit.text);
        bool is_repeat = edit.header && edit.header->is_included_once && map_get(&edits->written, edit.header);
        if (edit.header && !is_repeat && depth < DEEPEST_INCLUDE && edit.header != file) {
            write_header(edits, edit.header, out, depth);
            text_line(out, "%s", line_directive(&position, edit.end, 0));
        } else if (edit.header && !is_repeat) {
            text_add(out, format("#include %s", quoted(edit.header->path)));
        } else {
            for (int lines = count_lines(file->bytes, edit.begin, edit.end); lines > 0; lines--)
                text_add(out, out->bytes[out->size - 1] == '\r' ? "\r" : "\n"); /* CR and LF would be one ending */
        }
        at = edit.end;
        bool is_last_here = edit_at + 1 == all.count || all.items[edit_at + 1].begin > at;
        if (edit.begin == edit.end && *edit.text && is_last_here)
            resume_line(&position, at, out);
    }
    text_append(out, file->bytes + at, file->size - at);
    text_add(out, "\n\n"); /* the last line may end in a splice */
}

void write_edited(Edits *edits, SourceFile *file, Text *out) { write_file(edits, file, out, 0); }
