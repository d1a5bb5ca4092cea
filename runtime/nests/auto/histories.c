/* A small hash table that forgets an entry when it has no room for another. */
#include "nests/auto/histories.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { SLOT_BITS = 9, SLOTS = 1 << SLOT_BITS, PROBES = 4 };

typedef struct {
    const kiln_rt_nest *nest; /* only compared: its library may have been unloaded */
    uint64_t size_class;
    History history;
} Slot;

static _Thread_local Slot *slots;
static pthread_key_t owner;

static void free_slots(void *own) {
    free(own);
    slots = NULL;
}

static void make_key(void) { pthread_key_create(&owner, free_slots); }

static void make_slots(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    slots = kiln_zeroed(SLOTS + PROBES, sizeof *slots);
    pthread_setspecific(owner, slots);
}

/* The exponent and two more bits. */
static uint64_t size_class_of(double work) {
    uint64_t bits;
    memcpy(&bits, &work, sizeof bits);
    return bits >> 50;
}

History *kiln_history_of(const kiln_rt_nest *nest, double work) {
    static _Thread_local unsigned evictions;
    if (!slots)
        make_slots();
    uint64_t size_class = size_class_of(work);
    Slot *first = &slots[(address_of(nest) + (size_class << 20)) * 0x9e3779b97f4a7c15u >> (64 - SLOT_BITS)];
    Slot *slot = first;
    for (; slot < first + PROBES && slot->nest; slot++)
        if (slot->nest == nest && slot->size_class == size_class)
            return &slot->history;
    if (slot == first + PROBES)
        slot = first + evictions++ % PROBES;
    *slot = (Slot){.nest = nest, .size_class = size_class};
    return &slot->history;
}
