/* Allocation for bookkeeping, and each thread's pending failure. */
#include "base/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local Failure failure;

static _Noreturn void out_of_memory(size_t count, size_t size) {
    fprintf(stderr, "kiln: error: out of host memory: no room for %zu records of %zu bytes\n", count, size);
    exit(1);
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

Failure *kiln_failure(void) { return &failure; }

void kiln_describe_failure(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(failure.text, sizeof failure.text, format, values);
    va_end(values);
    failure.file = NULL;
}
