#include "front/macros.h"

#include "base/paths.h"
#include "base/scan.h"
#include "front/source_text.h"

#include <string.h>

enum { DEEPEST_MACRO = 6 };

typedef struct {
    StringList parameters, body;
    StringList gaps; /* before each token of the body. They show in an assertion's text */
    bool is_variadic;
} Macro;

typedef struct {
    TextRange use;
    const char *text;
} Expansion;
typedef LIST(Expansion) ExpansionList;

static Macro read_macro(CXCursor definition) {
    StringList words = tokens_of(definition), gaps = gaps_between_tokens(definition);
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
    for (; at < words.count; at++) {
        PUSH(macro.body, words.items[at]);
        PUSH(macro.gaps, macro.body.count == 1 ? " " : gaps.items[at]);
    }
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

/* As `-` and an argument `-1` would. */
static bool would_merge(const Text *before, const char *after) {
    static const char operators[] = "+-*/%&|^<>=!";
    char last = before->size ? text_string(before)[before->size - 1] : ' ';
    return *after && ((strchr(operators, last) && strchr(operators, *after)) ||
                      (is_name_character(last) && is_name_character(*after)));
}

/* One level only: the compiler expands what that leaves. */
static const char *expand(const Macro *macro, StringList arguments) {
    Text text = {0};
    FOR_EACH (word, macro->body) {
        const char *previous = word_at ? macro->body.items[word_at - 1] : "";
        if (equal(word, "##") || equal(word, "#"))
            continue;
        bool is_quoted = equal(previous, "#"), is_pasted = equal(previous, "##");
        const char *piece = argument_for(macro, arguments, word);
        piece = is_quoted ? quoted(piece) : piece;
        if (!is_pasted)
            text_add(&text, would_merge(&text, piece) ? " " : macro->gaps.items[word_at - is_quoted]);
        text_add(&text, piece);
    }
    return text_string(&text);
}

static void add_expansion(Front *front, CXCursor inside, ExpansionList *expansions) {
    CXTranslationUnit unit = front->source->clang;
    CXFile file = NULL;
    unsigned at = 0;
    clang_getExpansionLocation(clang_getCursorLocation(inside), &file, NULL, NULL, &at);
    CXCursor use = clang_getCursor(unit, clang_getLocationForOffset(unit, file, at));
    SourceFile *source = source_file(front, file);
    FOR_EACH (known, *expansions)
        if (known.use.file == source && known.use.begin == at)
            return;
    if (use.kind != CXCursor_MacroExpansion || !source)
        return;
    CXCursor definition = clang_getCursorReferenced(use);
    /* The user's compiler sees other definitions of Kiln's own macros. */
    if (span_of(definition).file && is_kilns_file(span_of(definition).file))
        return;
    Macro macro = read_macro(definition);
    StringList arguments = {0};
    size_t end = skip_token(source->bytes, at);
    if (clang_Cursor_isMacroFunctionLike(definition))
        end = read_arguments(source->bytes, skip_blank(source->bytes, end), &macro, &arguments);
    PUSH(*expansions, (Expansion){{source, at, end}, expand(&macro, arguments)});
}

static ExpansionList find_defining_macros(Front *front) {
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

static bool is_constant_number(CXType type) {
    bool is_const = clang_isConstQualifiedType(type);
    for (; is_array(type); type = pointee_of(type))
        is_const |= clang_isConstQualifiedType(pointee_of(type));
    return is_const && type.kind >= CXType_FirstBuiltin && type.kind <= CXType_LastBuiltin;
}

/* Kernels get a constant's value, and need no name for it. */
static bool declares_static_variable(CXCursor statement) {
    CursorList declared = statement.kind == CXCursor_DeclStmt ? children_of(statement) : (CursorList){0};
    FOR_EACH (each, declared)
        if (each.kind == CXCursor_VarDecl && clang_Cursor_getStorageClass(each) == CX_SC_Static && !is_shared(each) &&
            !is_constant_number(type_of_cursor(each)))
            return true;
    return false;
}

/* The declaration's semicolon must be in the text, so that a pointer to the variable can be defined after it. */
static void add_static_declarations(Front *front, CXCursor declaration, Table *seen, ExpansionList *expansions) {
    if (clang_Cursor_isNull(declaration) || *cursor_slot(seen, declaration))
        return;
    *cursor_slot(seen, declaration) = seen;
    CursorList inside = descendants_of(declaration);
    FOR_EACH (cursor, inside) {
        TextRange text = declares_static_variable(cursor) ? text_of(front, cursor) : (TextRange){0};
        if (text.file && text.file->bytes[text.end - 1] != ';')
            add_expansion(front, cursor, expansions);
        if (cursor.kind == CXCursor_DeclRefExpr)
            add_static_declarations(front, clang_getCursorDefinition(cursor), seen, expansions);
    }
}

static ExpansionList find_declaring_macros(Front *front) {
    ExpansionList expansions = {0};
    Table seen = {0};
    CursorList top_level = children_of(clang_getTranslationUnitCursor(front->source->clang));
    FOR_EACH (cursor, top_level)
        if (is_compute_function(cursor) && clang_isCursorDefinition(cursor))
            add_static_declarations(front, cursor, &seen, &expansions);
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
    CursorList top_level = children_of(clang_getTranslationUnitCursor(unit->clang));
    FOR_EACH (cursor, top_level)
        if (clang_isDeclaration(cursor.kind) && !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
            text_add(&text, printed_in_full(cursor));
    return text_string(&text);
}

static void write_out(Front *front, ExpansionList (*find)(Front *front)) {
    for (int depth = 0; depth < DEEPEST_MACRO; depth++) {
        ExpansionList expansions = find(front);
        if (!expansions.count)
            return;
        UnsavedList before = front->replaced_files;
        FOR_EACH (expansion, expansions)
            replace_text(front, expansion.use.file, expansions);
        /* An argument is not expanded before it is put in, as it should be; mostly that makes no difference. */
        Unit *unit = parse_source_again(front);
        if (!unit->clang || !equal(meaning_of(unit), meaning_of(front->source))) {
            front->replaced_files = before;
            return;
        }
        front->source = unit;
        front->files = (Table){0};
    }
}

void write_out_macros(Front *front) {
    write_out(front, find_defining_macros);
    write_out(front, find_declaring_macros);
}
