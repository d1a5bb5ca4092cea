// with: base/memory.c base/scan.c base/text.c
// seed: #pragma omp parallel for collapse(2) private(a, b) firstprivate(c) reduction(+ : s)
// seed: #pragma acc kernels loop independent /* c */ \\\n if (n > (1))
// seed: _Pragma("omp target teams distribute parallel for lastprivate(x)")
#include "front/pragmas.c" // NOLINT(bugprone-suspicious-include): its parser is private
#include "fuzz.h"

static void check(StringList words) {
    Pragma pragma = {.depth = 1};
    read_pragma(&pragma, words);
    assert(pragma.depth >= 1 && pragma.depth < 100);
    FOR_EACH (name, pragma.privates)
        assert(is_name_character(*name) && is_listed(words, name));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = as_string(data, size);
    SourceFile file = {.bytes = text, .size = strlen(text)};
    check(words_of((TextRange){&file, 0, skip_directive(text, 0)}));
    StringList from_operator = {0};
    add_words(&from_operator, text);
    check(from_operator);
    release_all_memory();
    free(text);
    return 0;
}
