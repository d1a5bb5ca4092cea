#include "base/table.h"

#include <string.h>

typedef struct TableEntry {
    struct TableEntry *next;
    void *value;
    size_t hash, size;
    char key[];
} Entry;

static size_t hash_of(const void *key, size_t size) {
    uint64_t hash = 0xcbf29ce484222325;
    size_t i = 0;
    for (uint64_t word; i + sizeof word <= size; i += sizeof word) {
        memcpy(&word, (const char *)key + i, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * 0x9e3779b97f4a7c15;
    }
    for (; i < size; i++)
        hash = (hash ^ ((const unsigned char *)key)[i]) * 0x100000001b3;
    return hash ^ hash >> 32;
}

static Entry *find(const Table *table, const void *key, size_t size, size_t hash) {
    Entry *entry = table->bucket_count ? table->buckets[hash & (table->bucket_count - 1)] : NULL;
    while (entry && !(entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0))
        entry = entry->next;
    return entry;
}

static void link_entry(Table *table, Entry *entry) {
    Entry **bucket = &table->buckets[entry->hash & (table->bucket_count - 1)];
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(Table *table) {
    Table old = *table;
    table->bucket_count = old.bucket_count ? 4 * old.bucket_count : 16;
    table->buckets = NEW_ARRAY(Entry *, table->bucket_count);
    for (size_t i = 0; i < old.bucket_count; i++)
        for (Entry *entry = old.buckets[i], *next = NULL; entry; entry = next) {
            next = entry->next;
            link_entry(table, entry);
        }
}

void **table_slot(Table *table, const void *key, size_t size) {
    size_t hash = hash_of(key, size);
    Entry *entry = find(table, key, size, hash);
    if (entry)
        return &entry->value;
    if (table->count++ >= table->bucket_count)
        grow(table);
    entry = allocate(sizeof *entry + size);
    entry->hash = hash;
    entry->size = size;
    memcpy(entry->key, key, size);
    link_entry(table, entry);
    return &entry->value;
}

void **string_slot(Table *table, const char *key) { return table_slot(table, key, strlen(key)); }

void *map_get(const Table *table, const void *key) {
    uintptr_t bits = (uintptr_t)key;
    Entry *entry = find(table, &bits, sizeof bits, hash_of(&bits, sizeof bits));
    return entry ? entry->value : NULL;
}

void map_set(Table *table, const void *key, const void *value) {
    uintptr_t bits = (uintptr_t)key;
    *table_slot(table, &bits, sizeof bits) = (void *)value;
}
