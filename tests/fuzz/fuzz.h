/* What the libFuzzer targets share. Each names its further sources and its first inputs; see test_fuzz.py. */
#ifndef KILN_TESTS_FUZZ_H
#define KILN_TESTS_FUZZ_H

#undef NDEBUG
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // NOLINT(readability-identifier-naming)

/* On the heap and of the exact size, so that a read past its end is seen. The caller frees it. */
static inline char *as_string(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    assert(text);
    return text;
}

#endif
