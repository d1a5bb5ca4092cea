#include "front/unit.h"

#include "base/paths.h"
#include "front/devlib_files.h"
#include "front/dialect.h"

#include <errno.h>
#include <string.h>

static StringList common_flags(const Front *front) {
    StringList flags = {0};
    PUSH(flags, "-xc");
    PUSH(flags, "-resource-dir=" KILN_CLANG_RESOURCE_DIR);
    PUSH(flags, "-D__KILN__=1");
    PUSH(flags, format("-I%s", front->options->include_folder));
    /* Warnings are the business of the user's own compiler. */
    PUSH(flags, "-Wno-everything");
    return flags;
}

static StringList user_flags(const Front *front) {
    StringList flags = common_flags(front);
    /* glibc offers these to gcc alone. */
    PUSH(flags, "-DCMPLX(x,y)=__builtin_complex((double)(x),(double)(y))");
    PUSH(flags, "-DCMPLXF(x,y)=__builtin_complex((float)(x),(float)(y))");
    PUSH(flags, "-fbracket-depth=1024");
    PUSH(flags, "-ferror-limit=200");
    PUSH(flags, format("-idirafter%s/kiln/stand-ins", front->options->include_folder));
    add_dialect_flags(front->options, &flags);
    FOR_EACH (flag, front->options->flags)
        PUSH(flags, flag);
    return flags;
}

static void add_dependency(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData program) {
    (void)stack, (void)depth;
    if (!is_dialect_header(file))
        PUSH(((Program *)program)->dependencies, take_string(clang_getFileName(file)));
}

static void report_notes(Front *front, CXDiagnosticSet notes) {
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        Span span = span_at(clang_getDiagnosticLocation(note));
        span.in_macro = NULL;
        report(front->diagnostics, SEVERITY_NOTE, span, "%s", take_string(clang_getDiagnosticSpelling(note)));
        clang_disposeDiagnostic(note);
    }
}

static bool is_unknown_flag(Span span, const char *message) {
    return !span.file && (starts_with(message, "unknown argument") || starts_with(message, "unsupported option") ||
                          starts_with(message, "unknown target CPU") || starts_with(message, "unsupported argument"));
}

bool is_real_error(CXDiagnostic diagnostic) {
    const char *message = take_string(clang_getDiagnosticSpelling(diagnostic));
    return clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
           !is_unknown_flag(span_at(clang_getDiagnosticLocation(diagnostic)), message) &&
           !ends_with(message, "malloc' attribute takes no arguments") &&
           !ends_with(message, "malloc__' attribute takes no arguments");
}

static int report_errors(Front *front, CXTranslationUnit clang, Severity severity) {
    int errors = 0;
    for (unsigned i = 0; i < clang_getNumDiagnostics(clang); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(clang, i);
        Span span = span_at(clang_getDiagnosticLocation(diagnostic));
        const char *message = take_string(clang_getDiagnosticSpelling(diagnostic));
        if (is_real_error(diagnostic)) {
            errors++;
            span.in_macro = NULL; /* libclang has its own notes for that */
            if (severity == SEVERITY_ERROR)
                report(front->diagnostics, severity, span, "%s", message);
            else
                warn(front->diagnostics, WARNING_HELPER_FILE, span, "%s; no helper is taken from this file", message);
            report_notes(front, clang_getChildDiagnostics(diagnostic));
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return errors;
}

static enum CXChildVisitResult index_definition(CXCursor cursor, CXCursor parent, CXClientData unit) {
    (void)parent;
    if (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor) &&
        clang_getCursorLinkage(cursor) == CXLinkage_External)
        *string_slot(&((Unit *)unit)->definitions, name_of(cursor)) = duplicate(&cursor, sizeof cursor);
    return CXChildVisit_Continue;
}

static struct CXUnsavedFile *library_files(void) {
    struct CXUnsavedFile *files = NEW_ARRAY(struct CXUnsavedFile, devlib_file_count);
    for (int i = 0; i < devlib_file_count; i++)
        files[i] = (struct CXUnsavedFile){format(LIBRARY_FOLDER "%s", devlib_files[i].name), devlib_files[i].text,
                                          devlib_files[i].size};
    return files;
}

static Unit *parse(Front *front, UnitKind kind, const char *path, StringList flags) {
    void **known = string_slot(&front->units_by_path, path);
    if (*known)
        return *known;
    Unit *unit = *known = NEW(Unit, .kind = kind);
    PUSH(front->units, unit);
    bool embedded = kind == UNIT_LIBRARY;
    unsigned options = kind == UNIT_SOURCE ? CXTranslationUnit_DetailedPreprocessingRecord : 0;
    if (clang_parseTranslationUnit2(front->index, path, flags.items, flags.count, embedded ? library_files() : NULL,
                                    embedded ? (unsigned)devlib_file_count : 0, options, &unit->clang)) {
        report(front->diagnostics, SEVERITY_ERROR, (Span){0}, "libclang cannot parse '%s'; check the flags: %s", path,
               join(front->options->flags, " "));
        return unit;
    }
    if (!embedded) {
        parse_as_compiler(front, unit, path, flags, options);
        clang_getInclusions(unit->clang, add_dependency, front->program);
    }
    if (report_errors(front, unit->clang, kind == UNIT_HELPERS ? SEVERITY_WARNING : SEVERITY_ERROR)) {
        clang_disposeTranslationUnit(unit->clang);
        unit->clang = NULL;
    } else if (kind != UNIT_SOURCE) {
        clang_visitChildren(clang_getTranslationUnitCursor(unit->clang), index_definition, unit);
    }
    return unit;
}

static const char *readable_text(Front *front, const char *path) {
    Text text = {0};
    if (read_file(path, &text))
        return text_string(&text);
    report(front->diagnostics, SEVERITY_ERROR, (Span){0}, "cannot read '%s': %s", path, strerror(errno));
    return NULL;
}

Unit *parse_source(Front *front) {
    FOR_EACH (path, front->options->helper_files)
        *string_slot(&front->helper_texts, path) = (void *)readable_text(front, path);
    if (!readable_text(front, front->options->path) || front->diagnostics->errors)
        return NULL;
    front->source = parse(front, UNIT_SOURCE, front->options->path, user_flags(front));
    return front->source->clang && is_within_limits(front) ? front->source : NULL;
}

Unit *parse_source_again(Front *front) {
    Unit *unit = NEW(Unit, .kind = UNIT_SOURCE, .renamed_files = front->source->renamed_files);
    UnsavedList files = with_renamed_files(unit, front->replaced_files);
    StringList flags = user_flags(front);
    PUSH(front->units, unit);
    unit->clang = clang_parseTranslationUnit(front->index, front->options->path, flags.items, flags.count, files.items,
                                             (unsigned)files.count, CXTranslationUnit_DetailedPreprocessingRecord);
    return unit;
}

Unit *unit_of(const Front *front, CXCursor cursor) {
    FOR_EACH (unit, front->units)
        if (unit->clang == clang_Cursor_getTranslationUnit(cursor))
            return unit;
    return front->source;
}

static CXCursor definition_in(Unit *unit, const char *name) {
    const CXCursor *definition = unit->clang ? *string_slot(&unit->definitions, name) : NULL;
    return definition ? *definition : clang_getNullCursor();
}

CXCursor find_in_helper_files(Front *front, const char *name) {
    FOR_EACH (path, front->options->helper_files) {
        if (!strstr(*string_slot(&front->helper_texts, path), name))
            continue;
        CXCursor definition = definition_in(parse(front, UNIT_HELPERS, path, user_flags(front)), name);
        if (!clang_Cursor_isNull(definition) && !is_weak(front, definition))
            return definition;
    }
    return clang_getNullCursor();
}

CXCursor definition_anywhere(Front *front, CXCursor callee) {
    CXCursor definition = clang_getCursorDefinition(callee);
    return clang_Cursor_isNull(definition) ? find_in_helper_files(front, name_of(callee)) : definition;
}

/* A definition is a line that starts in column 0 and names a "kiln_...(": only that file need be parsed. */
static void index_library_line(Front *front, const DevlibFile *file, const char *line, size_t length) {
    const char *end = is_name_character(*line) ? memchr(line, '(', length) : NULL;
    while (end) {
        const char *name = end;
        while (name > line && is_name_character(name[-1]))
            name--;
        if (starts_with(name, "kiln_")) {
            *string_slot(&front->library_index, format("%.*s", (int)(end - name), name)) = (void *)file;
            return;
        }
        end = memchr(end + 1, '(', length - (size_t)(end + 1 - line));
    }
}

static void index_library(Front *front) {
    for (const DevlibFile *file = devlib_files; file < devlib_files + devlib_file_count; file++)
        for (const char *line = file->text; ends_with(file->name, ".c") && *line;) {
            size_t length = strcspn(line, "\n");
            index_library_line(front, file, line, length);
            line += length + (line[length] != '\0');
        }
}

CXCursor find_in_library(Front *front, const char *name) {
    if (!front->library_index.count)
        index_library(front);
    const DevlibFile *file = *string_slot(&front->library_index, name);
    if (!file)
        return clang_getNullCursor();
    StringList flags = common_flags(front);
    PUSH(flags, "-std=gnu11");
    PUSH(flags, "-nostdinc");
    if (front->options->fast_math)
        PUSH(flags, "-DKILN_FAST_MATH");
    return definition_in(parse(front, UNIT_LIBRARY, format(LIBRARY_FOLDER "%s", file->name), flags), name);
}
