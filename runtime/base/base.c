/* Allocation for bookkeeping, hashing, and each thread's pending failure. */
#include "base/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static _Thread_local Failure failure;

const char *(*kiln_find_site)(int *line);

void kiln_end_at_once(const char *format, ...) {
    int line = 0;
    const char *file = kiln_find_site ? kiln_find_site(&line) : NULL;
    char place[4096] = "";
    if (file)
        snprintf(place, sizeof place, "%.4000s:%d: ", file, line);
    va_list values;
    va_start(values, format);
    vsnprintf(failure.text, sizeof failure.text, format, values);
    va_end(values);
    fprintf(stderr, "kiln: error: %s%s\n", place, failure.text);
    fcloseall();
    _exit(1);
}

static _Noreturn void out_of_memory(size_t count, size_t size) {
    kiln_end_at_once("out of host memory: no room for %zu records of %zu bytes; free some memory, or work on less data "
                     "at a time",
                     count, size);
}

void *kiln_zeroed(size_t count, size_t size) {
    void *items = calloc(count ? count : 1, size ? size : 1);
    if (!items)
        out_of_memory(count, size);
    return items;
}

void *kiln_grown(void *items, size_t *room, size_t wanted, size_t size) {
    *room = max_u64(max_u64(wanted, 2 * *room), 4);
    void *grown = reallocarray(items, *room, size);
    if (!grown)
        out_of_memory(*room, size);
    return grown;
}

/* FNV-1a. */
uint64_t kiln_hash(uint64_t hash, const void *bytes, size_t size) {
    const uint64_t basis = 0xcbf29ce484222325, prime = 0x100000001b3;
    hash ^= basis;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * prime;
    return hash ^ basis;
}

Failure *kiln_failure(void) { return &failure; }

void kiln_describe_failure(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(failure.text, sizeof failure.text, format, values);
    va_end(values);
    failure.file = NULL;
}
