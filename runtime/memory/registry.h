/* The mirrors that a thread can see: its own, which end with its call, and the kept ranges, which all threads share.
 *
 * Each list is sorted, and its spans are apart. A thread's own mirror may overlap a kept range. */
#ifndef KILN_REGISTRY_H
#define KILN_REGISTRY_H

#include "memory/mirror.h"

#include <stdatomic.h>

/* These two spare a small call every other function of this folder. The first is set by whatever leaves something for
 * the end of the thread's call to clear up, and that end resets it. */
extern _Thread_local bool kiln_needs_clearing_up;
extern atomic_bool kiln_keeps_ranges;

static inline bool kiln_anything_is_kept(void) {
    return atomic_load_explicit(&kiln_keeps_ranges, memory_order_relaxed);
}

/* A run of neighbours in one list, good until that list changes. */
typedef struct {
    Mirror **at;
    size_t count;
} MirrorRun;

bool kiln_has_own_mirrors(void);
MirrorRun kiln_own_mirrors(Span overlapping);
void kiln_add_own_mirror(Mirror *mirror);
/* The caller owns it from then on. */
void kiln_take_own_mirror(Mirror *mirror);
/* Without saving them. */
void kiln_remove_own_mirrors(Span overlapping);

/* Bracket all use of kept ranges, and may nest. While nothing is kept they take no lock, unless `always`, and the
 * thread then sees no kept range until it has left. */
void kiln_enter_kept(bool always);
void kiln_leave_kept(void);

MirrorRun kiln_kept_mirrors(Span overlapping);
/* The kept range that holds all of a span, or null. */
Mirror *kiln_kept_holder(Span span);
void kiln_add_kept_mirror(Mirror *mirror);
void kiln_remove_kept_mirrors(Span overlapping);

/* Reserves a kept range for this thread beyond kiln_leave_kept: another that looks it up waits until it is let go. The
 * holder must not enter again meanwhile. */
void kiln_hold(Mirror *kept_range);
void kiln_let_go(Mirror *kept_range);

/* Counts each time that a thread caches something about kept bytes: a copy or a scan. It must come before the bytes are
 * read, so that a thread that has just written them either sees the count or has its bytes seen. */
void kiln_note_kept_cached(void);
bool kiln_kept_was_ever_cached(void);
uint64_t kiln_kept_cached_here(void);
uint64_t kiln_kept_cached_by_others(void);

#endif
