#include "front/pragmas.h"

#include "base/scan.h"

#include <stdlib.h>

static StringList words_of(TextRange text) {
    StringList words = {0};
    const char *bytes = text.file->bytes;
    for (size_t at = skip_blank(bytes, text.begin); at < text.end;) {
        size_t end = skip_token(bytes, at);
        PUSH(words, format("%.*s", (int)(end - at), bytes + at));
        at = skip_blank(bytes, end);
    }
    return words;
}

static void read_clause(Pragma *pragma, const char *clause, const char *word) {
    if (equal(clause, "private") && is_name_character(*word))
        PUSH(pragma->privates, word);
    if (equal(clause, "collapse") && strtol(word, NULL, 10) > 1 && strtol(word, NULL, 10) < 100)
        pragma->depth = (int)strtol(word, NULL, 10);
}

/* The words outside parentheses. */
static const char *read_directive(Pragma *pragma, StringList words) {
    StringList outer = {0};
    int depth = 0;
    FOR_EACH (word, words) {
        depth -= equal(word, ")");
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

static bool read_pragma(Pragma *pragma) {
    const char *directive = read_directive(pragma, words_of(pragma->text));
    bool is_omp = starts_with(directive, "pragma omp "), is_acc = starts_with(directive, "pragma acc ");
    if (!is_omp && !is_acc)
        return starts_with(directive, "pragma ") && HAS_ANY(directive, "unroll", "nounroll", "ivdep", "loop", "vector", "novector");
    /* Under `acc kernels`, and with these clauses, the user leaves the proof to the compiler or gives it up. */
    bool is_withheld = HAS_ANY(directive, "seq", "auto", "ordered", "inscan") ||
                       (HAS_ANY(directive, "kernels") && !HAS_ANY(directive, "independent"));
    pragma->asserts_loop = HAS_ANY(directive, "for", "loop", "distribute", "taskloop") && !is_withheld;
    pragma->opens_region = HAS_ANY(directive, "parallel", "teams");
    pragma->synchronises = HAS_ANY(directive, "critical", "atomic", "ordered", "scan", "flush", "cancel");
    return true;
}

static bool is_skipped(const CXSourceRangeList *skipped, size_t offset) {
    for (unsigned i = 0; i < skipped->count; i++) {
        unsigned begin = 0, end = 0;
        clang_getFileLocation(clang_getRangeStart(skipped->ranges[i]), NULL, NULL, NULL, &begin);
        clang_getFileLocation(clang_getRangeEnd(skipped->ranges[i]), NULL, NULL, NULL, &end);
        if (offset >= begin && offset < end)
            return true;
    }
    return false;
}

PragmaList find_pragmas(Front *front, CXCursor body, TextRange text) {
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(body), &file, NULL, NULL, NULL);
    CXSourceRangeList *skipped = NULL;
    PragmaList pragmas = {0};
    const char *bytes = text.file->bytes;
    for (size_t at = text.begin; at < text.end;) {
        size_t end = bytes[at] == '#' ? skip_directive(bytes, at) : skip_token(bytes, at);
        Pragma pragma = {.text = {text.file, at, end}, .depth = 1};
        if (bytes[at] == '#' && read_pragma(&pragma)) {
            skipped = skipped ? skipped : clang_getSkippedRanges(front->source->clang, file);
            /* One that only the user's compiler sees asserts nothing, but it must still give way. */
            PUSH(pragmas, is_skipped(skipped, at) ? (Pragma){.text = pragma.text} : pragma);
        }
        at = end > at ? end : at + 1;
    }
    if (skipped)
        clang_disposeSourceRangeList(skipped);
    return pragmas;
}
