/* Keeps the host right while devices hold copies of its memory. These take the lock on kept ranges themselves. */
#ifndef KILN_RESIDENCY_H
#define KILN_RESIDENCY_H

#include "geometry/piece.h"
#include "memory/registry.h"

bool kiln_holds_copies(void);

/* Whether anything is cached that this thread's host code could touch. If not, the rest of these do nothing. */
static inline bool kiln_is_resident(void) {
    return (kiln_needs_clearing_up || kiln_anything_is_kept()) && kiln_holds_copies();
}

typedef enum {
    HOST_FETCHES,   /* the host needs just these bytes */
    HOST_READS,     /* likewise, but if it keeps asking it gets the rest of the range as well */
    HOST_WRITES,    /* it needs them, and copies go stale */
    HOST_OVERWRITES /* copies go stale, and what they hold is of no use */
} HostAccess;

kiln_status kiln_host_touches(const Spans *where, HostAccess access);
kiln_status kiln_host_touches_pieces(const Pieces *pieces);

/* A kernel is about to touch these bytes in `mirror`: any other mirror of them gives way. */
kiln_status kiln_give_way_to(const Mirror *mirror, const Spans *touched, const Spans *written);

/* Another thread may have cached kept bytes, as a gap or a guess, while this one's host code was writing them. Drops
 * such copies. */
kiln_status kiln_settle_kept(void);

/* Brings the host up to date and caches nothing more but kept ranges. */
kiln_status kiln_end_residency(void);

/* The bytes that would have to move for these pieces: up to this device, or down to the host. */
uint64_t kiln_bytes_to_upload(const Pieces *pieces, const Device *device);
uint64_t kiln_bytes_to_download(const Pieces *pieces);

#endif
