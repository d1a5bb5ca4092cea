/* The table behind --check's search for races. Each slot has an address, then who has used it since the group's last
 * barrier, then which groups have used it at all, then a hash of what was last stored. */
#include "kiln/atomic.h"

typedef unsigned long word;

/* A use is one of these. Each but WRITES goes with its own kind, and PEEKS with reads or atomics. STORES becomes WRITES
 * when the value differs. */
enum { READS = 1, WRITES = 2, AGREES = 4, STORES = 8, PEEKS = 16, KINDS = 31, BY_SEVERAL = 32 };
enum { ERA_SHIFT = 6, ERA_MASK = (1 << 20) - 1, USER_SHIFT = 26, MOST_PROBES = 32 };

/* Gives another user whose use in the same era clashes with this one, or -1. */
static long note_use(word *record, word era, word user, word kind) {
    word fresh = user << USER_SHIFT | (era & ERA_MASK) << ERA_SHIFT | kind, seen = 0, old;
    long clash;
    do {
        old = seen;
        word next = fresh, kinds = (old | kind) & KINDS;
        clash = -1;
        if (old && !((old ^ fresh) >> ERA_SHIFT & ERA_MASK)) {
            next = old | kind | ((old ^ fresh) >> USER_SHIFT ? BY_SEVERAL : 0);
            if (next & BY_SEVERAL && kinds & ~(word)(READS | PEEKS) && kinds & ~(word)(AGREES | PEEKS) &&
                kinds != STORES)
                clash = (long)(old >> USER_SHIFT);
        }
        seen = kiln_atomic_cas(record, old, next);
    } while (seen != old);
    return clash;
}

/* Gives the bits in which the last store's era, at the bottom, and its value's hash differ from this one's. */
static word note_value(word *record, word era, word bits) {
    word hash = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15ul | (ERA_MASK + 1); /* so that no record is 0 */
    word fresh = (hash & ~(word)ERA_MASK) | (era & ERA_MASK), old = kiln_atomic_exchange(record, fresh);
    return old ? old ^ fresh : 0;
}

/* `slots` is a power of two. An address that finds no slot is not watched. */
long kiln_op_watch(word *table, word slots, word key, word thread, word group_threads, word barriers, word kind,
                   word bits) {
    word slot = key * 0x9e3779b97f4a7c15ul >> 32, *found = 0, group = thread / group_threads;
    for (int probe = 0; probe < MOST_PROBES && !found; probe++) {
        word *entry = table + 4 * ((slot + (word)probe) & (slots - 1));
        word holder = kiln_atomic_cas(entry, 0, key);
        found = holder == 0 || holder == key ? entry : 0;
    }
    if (!found)
        return -1;
    word era = group * 40503 + barriers, change = kind == STORES ? note_value(found + 3, era, bits) : 0;
    word ever = change > ERA_MASK ? WRITES : kind, lately = change & ERA_MASK ? kind : ever;
    long clash = group_threads > 1 ? note_use(found + 1, era, thread, lately) : -1;
    return clash >= 0 ? clash : note_use(found + 2, 0, group, ever);
}
