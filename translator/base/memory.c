#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer each block has a chunk of its own, so that it sees where the block ends. */
#ifndef CHUNK_BYTES
#define CHUNK_BYTES (1 << 20)
#endif

enum { ALIGNMENT = 16 };

typedef struct Chunk {
    struct Chunk *previous;
    size_t used, size;
    _Alignas(ALIGNMENT) char bytes[];
} Chunk;

static Chunk *newest;

static void add_chunk(size_t size) {
    Chunk *chunk = calloc(1, sizeof *chunk + size);
    if (!chunk) {
        fputs("kilnc: error: out of memory\n", stderr);
        exit(1);
    }
    chunk->previous = newest;
    chunk->size = size;
    newest = chunk;
}

void *allocate(size_t size) {
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!newest || newest->size - newest->used < size)
        add_chunk(size > CHUNK_BYTES ? size : CHUNK_BYTES);
    void *block = newest->bytes + newest->used;
    newest->used += size;
    return block;
}

void *duplicate(const void *bytes, size_t size) {
    void *copy = allocate(size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void release_all_memory(void) {
    while (newest) {
        Chunk *previous = newest->previous;
        free(newest);
        newest = previous;
    }
}

void *list_with_room(void *items, int count, int *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = count < 2 ? 4 : 2 * count;
    void *grown = allocate((size_t)*capacity * item_size);
    return count ? memcpy(grown, items, (size_t)count * item_size) : grown;
}

int index_of_pointer(const void *items, int count, const void *item) {
    typedef const void *__attribute__((may_alias)) AnyPointer;
    for (int i = 0; i < count; i++)
        if (((const AnyPointer *)items)[i] == item)
            return i;
    return -1;
}
