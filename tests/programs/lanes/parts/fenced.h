/* Seeded arrays that touch a page which faults, at their end or at their start, and checksums of them.
 * The floats are small whole numbers, whose sums are exact in any order. */
#ifndef FENCED_H
#define FENCED_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { FENCE = 1 << 16 };

static int fence_is_before;
static unsigned seed = 1;

static inline int random_between(int low, int high) {
    seed = seed * 1664525 + 1013904223;
    return low + (int)(seed >> 12) % (high - low + 1);
}

static inline void *fenced(size_t bytes) {
    size_t room = (bytes + FENCE - 1) / FENCE * FENCE;
    char *all = mmap(NULL, FENCE + room + FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED || mprotect(all + FENCE, room, PROT_READ | PROT_WRITE) != 0)
        exit(2);
    return all + FENCE + (fence_is_before ? 0 : room - bytes);
}

#define ARRAY(type, name, count, low, high)                                                                            \
    size_t name##_bytes = (size_t)(count) * sizeof(type);                                                              \
    __typeof__(type) *name = fenced(name##_bytes);                                                                     \
    for (size_t at = 0; at < name##_bytes / sizeof(type); at++)                                                        \
    (name)[at] = (type)random_between(low, high)

static inline void show(const char *call, const void *bytes, size_t count) {
    unsigned hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 16777619 + (hash >> 15);
    printf("%.*s, %zu bytes: %u\n", (int)strcspn(call, "("), call, count, hash);
}

#define RUN(call, result) (call, show(#call, result, result##_bytes))

#endif
