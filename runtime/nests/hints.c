/* A fixed table with no lock: each word holds a float and half of its key's hash. */
#include "nests/hints.h"

#include <stdatomic.h>
#include <string.h>

enum { SLOTS = 2048 };

static _Atomic uint64_t slots[SLOTS];

static uint64_t hash_of(const void *subject, const Device *device, HintKind kind) {
    return hash_in(hash_in(hash_in(0, address_of(subject)), address_of(device)), kind);
}

double kiln_recall_hint(const void *subject, const Device *device, HintKind kind) {
    uint64_t hash = hash_of(subject, device, kind);
    uint64_t slot = atomic_load_explicit(&slots[hash % SLOTS], memory_order_relaxed);
    uint32_t bits = slot >> 32 == hash >> 32 ? (uint32_t)slot : 0;
    float value;
    memcpy(&value, &bits, sizeof value);
    return (double)value;
}

void kiln_keep_hint(const void *subject, const Device *device, HintKind kind, double value) {
    uint64_t hash = hash_of(subject, device, kind);
    float narrow = (float)value;
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    atomic_store_explicit(&slots[hash % SLOTS], hash >> 32 << 32 | bits, memory_order_relaxed);
}
