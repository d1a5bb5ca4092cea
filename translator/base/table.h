/* A hash table from bytes, strings or pointers to pointers. A zeroed table is empty.
 * It cannot be walked, so that no output depends on its order. */
#ifndef KILN_BASE_TABLE_H
#define KILN_BASE_TABLE_H

#include "base/memory.h"

typedef struct {
    struct TableEntry **buckets;
    size_t count, bucket_count;
} Table;

/* The value's place, which starts null and never moves. The key is copied. */
void **table_slot(Table *table, const void *key, size_t size);
void **string_slot(Table *table, const char *key);

void *map_get(const Table *table, const void *key);
void map_set(Table *table, const void *key, const void *value);

#endif
