/* Arrays of exactly the size that the plain build needed, between guard pages. */
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MARGIN_BYTE = 0x5a, GUARD_BYTES = 1 << 20 };

static void protect(char *begin, long size, int protection) {
    if (mprotect(begin, (size_t)size, protection) != 0) {
        perror("mprotect");
        exit(2);
    }
}

/* A store of the value that is already there shows only as a fault. */
static void protect_unwritten_pages(const Guarded *guarded, const Observation *observed, long page) {
    for (long at = GUARD_BYTES; at < guarded->size - GUARD_BYTES; at += page) {
        long first = guarded->mapping + at - guarded->origin;
        long begin = first > observed->begin ? first : observed->begin;
        long end = first + page < observed->end ? first + page : observed->end;
        if (!memchr(observed->written + begin, 1, (size_t)(end - begin)))
            protect(guarded->mapping + at, page, PROT_READ);
    }
}

Guarded guarded_place(const Observation *observed, Placement placement) {
    long page = sysconf(_SC_PAGESIZE), bytes = observed->end - observed->begin;
    long room = (bytes + page - 1) / page * page;
    Guarded guarded = {.size = room + 2L * GUARD_BYTES};
    guarded.mapping = mmap(NULL, (size_t)guarded.size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *inside = guarded.mapping + GUARD_BYTES;
    protect(inside, room, PROT_READ | PROT_WRITE);
    memset(inside, MARGIN_BYTE, (size_t)room);
    guarded.origin = inside + (placement.flush_with_end ? room - bytes : 0) - observed->begin;
    memcpy(guarded.origin + observed->begin, observed->before + observed->begin, (size_t)bytes);
    if (placement.protect_unwritten)
        protect_unwritten_pages(&guarded, observed, page);
    return guarded;
}

bool guarded_matches(const Guarded *guarded, const Observation *observed, long *offset) {
    for (long at = GUARD_BYTES; at < guarded->size - GUARD_BYTES; at++) {
        *offset = guarded->mapping + at - guarded->origin;
        bool inside = *offset >= observed->begin && *offset < observed->end;
        if (guarded->mapping[at] != (inside ? observed->after[*offset] : MARGIN_BYTE))
            return false;
    }
    return true;
}

void guarded_free(const Guarded *guarded) { munmap(guarded->mapping, (size_t)guarded->size); }
