#include "front/macros.h"

#include "base/scan.h"
#include "front/source_text.h"

enum { DEEPEST_MACRO = 6 };

typedef struct {
    StringList parameters, body;
    bool is_variadic;
} Macro;

typedef struct {
    TextRange use;
    const char *text;
} Expansion;
typedef LIST(Expansion) ExpansionList;

static Macro read_macro(CXCursor definition) {
    StringList words = tokens_of(definition);
    Macro macro = {0};
    int at = 1;
    if (clang_Cursor_isMacroFunctionLike(definition)) {
        for (at = 2; at < words.count && !equal(words.items[at], ")"); at++) {
            bool is_dots = equal(words.items[at], "...");
            macro.is_variadic |= is_dots;
            if (is_dots ? !is_name_character(*words.items[at - 1]) : !equal(words.items[at], ","))
                PUSH(macro.parameters, is_dots ? "__VA_ARGS__" : words.items[at]);
        }
        at++;
    }
    for (; at < words.count; at++)
        PUSH(macro.body, words.items[at]);
    return macro;
}

/* Each on one line, without comments. Returns the end of the use. */
static size_t read_arguments(const char *bytes, size_t at, const Macro *macro, StringList *arguments) {
    Text argument = {0};
    int depth = 1;
    for (at = skip_blank(bytes, at + 1); bytes[at]; at = skip_blank(bytes, at)) {
        depth += (bytes[at] == '(') - (bytes[at] == ')');
        bool is_last = macro->is_variadic && arguments->count == macro->parameters.count - 1;
        if (depth == 0 || (depth == 1 && bytes[at] == ',' && !is_last)) {
            PUSH(*arguments,
                 format("%.*s", (int)(argument.size - ends_with(text_string(&argument), " ")), text_string(&argument)));
            argument = (Text){0};
            if (depth == 0)
                return at + 1;
            at++;
            continue;
        }
        size_t end = skip_token(bytes, at);
        text_append(&argument, bytes + at, end - at);
        text_add(&argument, skip_blank(bytes, end) > end ? " " : "");
        at = end;
    }
    return at;
}

static const char *argument_for(const Macro *macro, StringList arguments, const char *word) {
    FOR_EACH (parameter, macro->parameters)
        if (equal(parameter, word))
            return parameter_at < arguments.count ? arguments.items[parameter_at] : "";
    return word;
}

/* One level only: the compiler expands what that leaves. */
static const char *expand(const Macro *macro, StringList arguments) {
    Text text = {0};
    FOR_EACH (word, macro->body) {
        const char *previous = word_at ? macro->body.items[word_at - 1] : "";
        if (equal(word, "##") || equal(word, "#"))
            continue;
        text_add(&text, equal(previous, "##") ? "" : " ");
        text_add(&text, equal(previous, "#") ? quoted(argument_for(macro, arguments, word))
                                             : argument_for(macro, arguments, word));
    }
    return text_string(&text);
}

static void add_expansion(Front *front, CXCursor body, ExpansionList *expansions) {
    CXTranslationUnit unit = front->source->clang;
    CXFile file = NULL;
    unsigned at = 0;
    clang_getExpansionLocation(clang_getCursorLocation(body), &file, NULL, NULL, &at);
    CXCursor use = clang_getCursor(unit, clang_getLocationForOffset(unit, file, at));
    SourceFile *source = source_file(front, file);
    FOR_EACH (known, *expansions)
        if (known.use.file == source && known.use.begin == at)
            return;
    if (use.kind != CXCursor_MacroExpansion || !source)
        return;
    CXCursor definition = clang_getCursorReferenced(use);
    Macro macro = read_macro(definition);
    StringList arguments = {0};
    size_t end = skip_token(source->bytes, at);
    if (clang_Cursor_isMacroFunctionLike(definition))
        end = read_arguments(source->bytes, skip_blank(source->bytes, end), &macro, &arguments);
    PUSH(*expansions, (Expansion){{source, at, end}, expand(&macro, arguments)});
}

static ExpansionList find_expansions(Front *front) {
    ExpansionList expansions = {0};
    CursorList top_level = children_of(clang_getTranslationUnitCursor(front->source->clang));
    FOR_EACH (cursor, top_level) {
        CursorList children =
            is_compute_function(cursor) && clang_isCursorDefinition(cursor) ? children_of(cursor) : (CursorList){0};
        FOR_EACH (child, children)
            if (child.kind == CXCursor_CompoundStmt && !is_written_out(clang_getCursorLocation(child)))
                add_expansion(front, child, &expansions);
    }
    return expansions;
}

/* Every line keeps its number. */
static void replace_text(Front *front, const SourceFile *file, ExpansionList expansions) {
    Text text = {0};
    size_t at = 0;
    FOR_EACH (expansion, expansions) {
        if (expansion.use.file != file || expansion.use.begin < at)
            continue;
        text_append(&text, file->bytes + at, expansion.use.begin - at);
        text_add(&text, expansion.text);
        for (at = expansion.use.begin; at < expansion.use.end; at++)
            text_add(&text, file->bytes[at] == '\n' ? "\n" : "");
    }
    text_append(&text, file->bytes + at, file->size - at);
    UnsavedList files = {0};
    FOR_EACH (other, front->replaced_files)
        if (!equal(other.Filename, file->path))
            PUSH(files, other);
    PUSH(files, (struct CXUnsavedFile){file->path, text_string(&text), text.size});
    front->replaced_files = files;
}

static const char *meaning_of(const Unit *unit) {
    Text text = {0};
    CXCursor whole = clang_getTranslationUnitCursor(unit->clang);
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(whole);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 0);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, 0);
    CursorList top_level = children_of(whole);
    FOR_EACH (cursor, top_level)
        if (clang_isDeclaration(cursor.kind) && !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
            text_add(&text, take_string(clang_getCursorPrettyPrinted(cursor, policy)));
    clang_PrintingPolicy_dispose(policy);
    return text_string(&text);
}

void write_out_defining_macros(Front *front) {
    for (int depth = 0; depth < DEEPEST_MACRO; depth++) {
        ExpansionList expansions = find_expansions(front);
        if (!expansions.count)
            return;
        FOR_EACH (expansion, expansions)
            replace_text(front, expansion.use.file, expansions);
        /* An argument is not expanded before it is put in, as it should be; mostly that makes no difference. */
        Unit *unit = parse_source_again(front);
        if (!unit->clang || !equal(meaning_of(unit), meaning_of(front->source)))
            return;
        front->source = unit;
        front->files = (Table){0};
    }
}
