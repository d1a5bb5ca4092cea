#include "front/dialect.h"

#include "base/paths.h"
#include "base/scan.h"
#include "base/words.h"

#include <glob.h>
#include <string.h>

static const char compilers_macros[] =
    "__GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__ __VERSION__ __clang__ __clang_major__ __clang_minor__ "
    "__clang_patchlevel__ __clang_version__ __llvm__ __OPTIMIZE__ __OPTIMIZE_SIZE__ __NO_INLINE__ __FAST_MATH__ "
    "__FINITE_MATH_ONLY__ __NO_MATH_ERRNO__ __SANITIZE_ADDRESS__ __SANITIZE_THREAD__ __STDC_VERSION__ __PIC__ __pic__ "
    "__PIE__ __pie__ __FLT_EVAL_METHOD__ __GCC_IEC_559 __FP_FAST_FMA __FP_FAST_FMAF __BIGGEST_ALIGNMENT__";
/* No compiler lists these. */
static const char derived_macros[] = "__GNUC_PREREQ __PRETTY_FUNCTION__";

/* A name's second character is changed from an underscore to this. */
#define RENAMED 'K'
#define TYPES_HEADER "/kiln/stand-ins/gcc_types.h"

bool depends_on_compiler(const char *name) { return starts_with(name, "__") && is_among(name, compilers_macros); }

static const char *other_name(const char *name) { return format("_%c%s", RENAMED, name + 2); }

const char *macro_name_in(const Unit *unit, const char *name) {
    return unit->renamed_files.count ? other_name(name) : name;
}

static void add_macro_flags(const char *predefined, StringList *flags) {
    StringList names = split_words(compilers_macros);
    FOR_EACH (name, names) {
        const char *start = format("#define %s ", name), *line = strstr(predefined, start);
        const char *value = line ? line + strlen(start) : NULL;
        if (value)
            PUSH(*flags, format("-D%s=%.*s", other_name(name), (int)strcspn(value, "\r\n"), value));
    }
    PUSH(*flags, format("-D%s(a,b)=((%s<<16)+%s>=((a)<<16)+(b))", other_name("__GNUC_PREREQ"), other_name("__GNUC__"),
                        other_name("__GNUC_MINOR__")));
    PUSH(*flags, format("-D%s=%s", other_name("__PRETTY_FUNCTION__"),
                        strstr(predefined, "#define __clang__ ") ? "__PRETTY_FUNCTION__" : "__func__"));
}

/* Not gcc's include folder itself, where clang's <stdatomic.h> would find a namesake that it cannot read. */
static void add_gcc_folder(const FrontOptions *options, StringList *flags) {
    glob_t found;
    if (glob("/usr/lib*/gcc/*/*/include/gcov.h", 0, NULL, &found) != 0)
        return;
    const char *header = found.gl_pathv[found.gl_pathc - 1];
    PUSH(*flags, format("-idirafter%s/kiln/stand-ins/gcc", options->include_folder));
    PUSH(*flags, format("-idirafter%.*s", (int)(strlen(header) - strlen("/include/gcov.h")), header));
    globfree(&found);
}

void add_dialect_flags(const FrontOptions *options, StringList *flags) {
    ADD_WORDS(flags, "-include", format("%s" TYPES_HEADER, options->include_folder));
    add_gcc_folder(options, flags);
    if (options->predefined)
        add_macro_flags(options->predefined, flags);
}

bool is_dialect_header(CXFile file) { return ends_with(take_string(clang_getFileName(file)), TYPES_HEADER); }

/* Sets the second character of each of the names. Returns whether there were any. */
static bool respell(char *text, char from, char to) {
    bool has_any = false;
    for (size_t at = 0, end = 0; text[at]; at = end) {
        end = skip_token(text, at);
        if (text[at] != '_' || text[at + 1] != from)
            continue;
        const char *name = format("__%.*s", (int)(end - at - 2), text + at + 2);
        if (is_among(name, compilers_macros) || is_among(name, derived_macros)) {
            text[at + 1] = to;
            has_any = true;
        }
    }
    return has_any;
}

void restore_macro_names(char *text) { respell(text, RENAMED, '_'); }

static char *terminated(const char *bytes, size_t size) { return memcpy(allocate(size + 1), bytes, size); }

typedef struct {
    CXTranslationUnit clang;
    UnsavedList files;
    Table seen;
} Renaming;

static void rename_in_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack, (void)depth;
    Renaming *renaming = data;
    const char *path = take_string(clang_getFileName(file));
    if (*string_slot(&renaming->seen, path) || is_kilns_file(path) ||
        clang_Location_isInSystemHeader(clang_getLocationForOffset(renaming->clang, file, 0)))
        return;
    *string_slot(&renaming->seen, path) = renaming;
    size_t size = 0;
    const char *bytes = clang_getFileContents(renaming->clang, file, &size);
    char *text = bytes ? terminated(bytes, size) : NULL;
    if (text && respell(text, '_', RENAMED))
        PUSH(renaming->files, (struct CXUnsavedFile){path, text, size});
}

static bool has_errors(CXTranslationUnit clang) {
    bool has_any = false;
    for (unsigned i = 0; i < clang_getNumDiagnostics(clang); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(clang, i);
        has_any |= is_real_error(diagnostic);
        clang_disposeDiagnostic(diagnostic);
    }
    return has_any;
}

void parse_as_compiler(Front *front, Unit *unit, const char *path, StringList flags, unsigned options) {
    Renaming renaming = {.clang = unit->clang};
    /* Other branches may include other files. */
    for (int known = 0; front->options->predefined && renaming.clang; known = renaming.files.count) {
        clang_getInclusions(renaming.clang, rename_in_file, &renaming);
        if (renaming.files.count == known)
            break;
        if (renaming.clang != unit->clang)
            clang_disposeTranslationUnit(renaming.clang);
        renaming.clang = clang_parseTranslationUnit(front->index, path, flags.items, flags.count, renaming.files.items,
                                                    (unsigned)renaming.files.count, options);
    }
    if (!renaming.clang || renaming.clang == unit->clang)
        return;
    if (has_errors(renaming.clang)) {
        clang_disposeTranslationUnit(renaming.clang);
        return;
    }
    clang_disposeTranslationUnit(unit->clang);
    unit->clang = renaming.clang;
    unit->renamed_files = renaming.files;
}

UnsavedList with_renamed_files(const Unit *unit, UnsavedList replaced) {
    if (!unit->renamed_files.count)
        return replaced;
    UnsavedList files = {0};
    StringList paths = {0};
    FOR_EACH (file, replaced) {
        char *text = terminated(file.Contents, file.Length);
        respell(text, '_', RENAMED);
        PUSH(files, (struct CXUnsavedFile){file.Filename, text, file.Length});
        PUSH(paths, file.Filename);
    }
    FOR_EACH (file, unit->renamed_files)
        if (!is_listed(paths, file.Filename))
            PUSH(files, file);
    return files;
}
