/* Kernels are made from what libclang reads, and the host's code from what the user's compiler does. This finds where
 * the two must agree, for the generated C to check, and keeps what only gcc understands out of the kernels. */
#include "base/scan.h"
#include "front/branches.h"
#include "front/dialect.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Front *front;
    LIST(CXFile) files; /* the user's own */
    Table macros;
    bool has_unknown_layout;
} UserFiles;

/* libclang ignores these attributes of gcc's, which change how values are stored. */
static const char *const unknown_layouts[] = {"scalar_storage_order", "__scalar_storage_order__", "hardbool"};

static void add_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack, (void)depth;
    UserFiles *sources = data;
    SourceFile *source = source_file(sources->front, file);
    if (!source || CONTAINS(sources->files, file))
        return;
    PUSH(sources->files, file);
    add_macro_definitions(&sources->macros, source);
    for (int i = 0; i < COUNT_OF(unknown_layouts); i++)
        sources->has_unknown_layout |= strstr(source->bytes, unknown_layouts[i]) != NULL;
}

/* Whether `#pragma scalar_storage_order big-endian` is in force at a record. */
static bool is_under_storage_pragma(TextRange text) {
    const char *bytes = text.file->bytes;
    bool is_in_force = false, has_record = false;
    for (size_t at = 0; at < text.end && bytes[at] && !has_record; at = skip_token(bytes, at)) {
        size_t word = is_token(bytes, at, "pragma") ? skip_blank(bytes, skip_token(bytes, at)) : at;
        if (word > at && is_token(bytes, word, "scalar_storage_order"))
            is_in_force = is_token(bytes, skip_blank(bytes, skip_token(bytes, word)), "big");
        has_record = is_in_force && at >= text.begin && (is_token(bytes, at, "struct") || is_token(bytes, at, "union"));
    }
    return has_record;
}

static const char *unknown_layout_in(Reach *reach) {
    for (int i = 0; i < COUNT_OF(unknown_layouts); i++)
        if (is_reached(reach, unknown_layouts[i]))
            return unknown_layouts[i];
    FOR_EACH (reached, reach->texts)
        if (is_under_storage_pragma(reached.text))
            return unknown_layouts[0];
    return NULL;
}

static void leave_plain_if_unknown(const UserFiles *sources, CXCursor definition) {
    Front *front = sources->front;
    Reach reach = {.front = front, .macros = &sources->macros};
    reach_declaration(&reach, definition);
    const char *attribute = unknown_layout_in(&reach);
    ComputeFunction *compute = map_get(&front->compute_functions, *cursor_slot(&front->functions, definition));
    if (attribute && compute && !compute->unspliceable) {
        compute->unspliceable = format("it uses a type with gcc's %s, which kernels cannot store", attribute);
        compute->remedy = "convert the data first";
    }
}

/* For a macro such as __GNUC__ whose number kernels use. */
static void assume_value(Reach *reach, CXCursor definition) {
    const char *spelled = name_of(definition);
    const char *name = *spelled == '_' && spelled[1] ? format("__%s", spelled + 2) : "";
    if (!depends_on_compiler(name) || !is_reached(reach, name) ||
        !equal(spelled, macro_name_in(reach->front->source, name)))
        return;
    StringList words = tokens_of(definition);
    if (words.count == 2 && isdigit((unsigned char)*words.items[1]))
        PUSH(reach->front->program->assumptions, format("%s == %s", name, words.items[1]));
}

/* For the flags that change the basic types. */
static void assume_types(Reach *reach, CursorList top_level) {
    StringList *assumptions = &reach->front->program->assumptions;
    bool is_char_unsigned = false;
    FOR_EACH (cursor, top_level) {
        const char *name = cursor.kind == CXCursor_MacroDefinition ? name_of(cursor) : "";
        is_char_unsigned |= equal(name, "__CHAR_UNSIGNED__");
        if (equal(name, "__SIZEOF_POINTER__") || (equal(name, "__LDBL_MANT_DIG__") && is_reached(reach, "double")) ||
            (equal(name, "__SIZEOF_WCHAR_T__") && (is_reached(reach, "wchar_t") || is_reached(reach, "L"))))
            PUSH(*assumptions, format("%s == %s", name, tokens_of(cursor).items[1]));
    }
    PUSH(*assumptions, format("%sdefined __CHAR_UNSIGNED__", is_char_unsigned ? "" : "!"));
}

void find_agreements(Front *front, CursorList top_level) {
    if (!front->program->functions.count)
        return;
    UserFiles sources = {.front = front};
    clang_getInclusions(front->source->clang, add_file, &sources);
    Reach reach = {.front = front, .macros = &sources.macros};
    FOR_EACH (cursor, top_level) {
        if (cursor.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor) || !is_compute_function(cursor))
            continue;
        reach_declaration(&reach, cursor);
        if (sources.has_unknown_layout)
            leave_plain_if_unknown(&sources, cursor);
    }
    FOR_EACH (file, sources.files)
        find_untaken_branches(&reach, file);
    FOR_EACH (cursor, top_level)
        if (cursor.kind == CXCursor_MacroDefinition)
            assume_value(&reach, cursor);
    assume_types(&reach, top_level);
    front->program->has_non_ascii_text = reach.has_non_ascii_text;
}
