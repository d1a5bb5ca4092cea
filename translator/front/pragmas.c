#include "front/pragmas.h"

#include "base/scan.h"

#include <stdlib.h>
#include <string.h>

static StringList words_of(TextRange text) {
    StringList words = {0};
    const char *bytes = text.file->bytes;
    for (size_t at = skip_blank(bytes, text.begin); at < text.end;) {
        size_t end = skip_token(bytes, at);
        PUSH(words, token_text(bytes, at));
        at = skip_blank(bytes, end);
    }
    return words;
}

static void read_clause(Pragma *pragma, const char *clause, const char *word) {
    if (equal(clause, "private") && is_name_character(*word))
        PUSH(pragma->privates, word);
    if (is_among(clause, "firstprivate lastprivate reduction") && is_name_character(*word))
        PUSH(pragma->copied, word);
    if (equal(clause, "collapse") && strtol(word, NULL, 10) > 1 && strtol(word, NULL, 10) < 100)
        pragma->depth = (int)strtol(word, NULL, 10);
}

/* The words outside parentheses. */
static const char *read_directive(Pragma *pragma, StringList words) {
    StringList outer = {0};
    int depth = 0;
    FOR_EACH (word, words) {
        depth -= depth > 0 && equal(word, ")");
        if (depth > 0 && outer.count)
            read_clause(pragma, LAST(outer), word);
        else if (is_name_character(*word))
            PUSH(outer, word);
        depth += equal(word, "(");
    }
    return join(outer, " ");
}

static bool has_any(const char *directive, const char *const *words) {
    for (; *words; words++)
        if (is_among(*words, directive))
            return true;
    return false;
}

#define HAS_ANY(directive, ...) has_any(directive, (const char *[]){__VA_ARGS__, NULL})

static bool read_pragma(Pragma *pragma, StringList words) {
    const char *directive = read_directive(pragma, words);
    bool is_omp = starts_with(directive, "pragma omp "), is_acc = starts_with(directive, "pragma acc ");
    if (!is_omp && !is_acc)
        return starts_with(directive, "pragma ") &&
               HAS_ANY(directive, "unroll", "nounroll", "ivdep", "loop", "vector", "novector");
    /* Under `acc kernels`, and with these clauses, the user leaves the proof to the compiler or gives it up. */
    bool is_withheld = HAS_ANY(directive, "seq", "auto", "ordered", "inscan", "if") ||
                       (HAS_ANY(directive, "kernels") && !HAS_ANY(directive, "independent"));
    pragma->asserts_loop = HAS_ANY(directive, "for", "loop", "distribute", "taskloop") && !is_withheld;
    pragma->opens_region = HAS_ANY(directive, "parallel", "teams");
    pragma->synchronises = HAS_ANY(directive, "critical", "ordered", "scan", "flush", "cancel");
    pragma->is_atomic = HAS_ANY(directive, "atomic");
    pragma->synchronises |=
        pragma->is_atomic && HAS_ANY(directive, "compare", "seq_cst", "acq_rel", "acquire", "release");
    return true;
}

/* A header may be read several times, and the function be left out of some. */
static bool is_skipped(const Front *front, CXFile file, size_t function, size_t pragma) {
    SkippedList skipped = skipped_in(front, file);
    return times_skipped(skipped, pragma, pragma) > times_skipped(skipped, function, function);
}

static void add_words(StringList *words, const char *text) {
    SourceFile file = {.bytes = text};
    StringList more = words_of((TextRange){&file, 0, strlen(text)});
    FOR_EACH (word, more) {
        if (*word == '"')
            add_words(words, format("%.*s", (int)strcspn(word + 1, "\""), word + 1));
        else
            PUSH(*words, word);
    }
}

/* For a _Pragma before a `for`, or a macro that stands for one: its words as a directive's. Extends the range over its
 * arguments. Empty for anything else. */
static StringList operator_words(Front *front, CXFile file, TextRange *name) {
    const char *bytes = name->file->bytes;
    size_t next = skip_blank(bytes, name->end), end = bytes[next] == '(' ? skip_brackets(bytes, next) : name->end;
    StringList words = {0}, directive = {0};
    next = skip_blank(bytes, end);
    if (!is_name_character(bytes[name->begin]) || !is_token(bytes, next, "for"))
        return words;
    CXTranslationUnit unit = front->source->clang;
    CXCursor use = clang_getCursor(unit, clang_getLocationForOffset(unit, file, (unsigned)name->begin));
    if (use.kind == CXCursor_MacroExpansion)
        add_words(&words, join(tokens_of(clang_getCursorReferenced(use)), " "));
    else if (!is_token(bytes, name->begin, "_Pragma"))
        return words;
    add_words(&words, format("%.*s", (int)(end - name->begin), bytes + name->begin));
    FOR_EACH (word, words) {
        if (is_among(word, "; { if while else"))
            return (StringList){0};
        if (!directive.count && is_among(word, "omp acc"))
            PUSH(directive, "pragma");
        if (directive.count)
            PUSH(directive, word);
    }
    name->end = directive.count ? end : name->end;
    return directive;
}

PragmaList find_pragmas(Front *front, CXCursor body, TextRange text) {
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(body), &file, NULL, NULL, NULL);
    PragmaList pragmas = {0};
    const char *bytes = text.file->bytes;
    for (size_t at = text.begin; at < text.end;) {
        size_t end = bytes[at] == '#' ? skip_directive(bytes, at) : skip_token(bytes, at);
        Pragma pragma = {.text = {text.file, at, end}, .depth = 1};
        StringList words = bytes[at] == '#' ? words_of(pragma.text) : operator_words(front, file, &pragma.text);
        end = pragma.text.end;
        if (words.count && read_pragma(&pragma, words)) {
            /* One that only the user's compiler sees asserts nothing, but it must still give way. */
            if (is_skipped(front, file, text.begin, at))
                pragma =
                    (Pragma){.text = pragma.text, .synchronises = pragma.synchronises, .is_atomic = pragma.is_atomic};
            PUSH(pragmas, pragma);
        }
        at = end > at ? end : at + 1;
    }
    return pragmas;
}
