/* The two lists of mirrors, and the lock on the shared one. */
#include "memory/registry.h"

#include "base/cancelling.h"

#include <pthread.h>
#include <stdlib.h>

_Thread_local bool kiln_needs_clearing_up;
atomic_bool kiln_keeps_ranges;

static _Thread_local struct {
    Mirrors mirrors;
    unsigned entries;
    bool has_lock;
    uint64_t cached;
} own;

static struct {
    pthread_mutex_t lock;
    Mirrors mirrors;
    _Atomic uint64_t cached;
} kept = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Whoever waits here has the lock on kept ranges, so nothing that it has seen can be held anew. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t ended;
} holding = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static size_t first_ending_after(const Mirrors *list, Address address) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->at[middle]->span.end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static MirrorRun find(const Mirrors *list, Span span) {
    size_t first = first_ending_after(list, span.begin), end = first;
    while (end < list->count && span_overlaps(list->at[end]->span, span))
        end++;
    return end > first ? (MirrorRun){list->at + first, end - first} : (MirrorRun){0};
}

static void add(Mirrors *list, Mirror *mirror) {
    size_t index = first_ending_after(list, mirror->span.begin);
    SPLICE(*list, index, 0, 1);
    list->at[index] = mirror;
}

static void unlist(Mirrors *list, MirrorRun run) {
    if (run.count == 0)
        return;
    size_t index = (size_t)(run.at - list->at);
    SPLICE(*list, index, run.count, 0);
    if (list->count == 0) { /* so that a thread can end without a word */
        free(list->at);
        *list = (Mirrors){0};
    }
}

static void remove_from(Mirrors *list, Span span) {
    MirrorRun run = find(list, span);
    for (size_t i = 0; i < run.count; i++) {
        kiln_mirror_vacate(run.at[i]);
        free(run.at[i]);
    }
    unlist(list, run);
}

bool kiln_has_own_mirrors(void) { return own.mirrors.count != 0; }
MirrorRun kiln_own_mirrors(Span overlapping) { return find(&own.mirrors, overlapping); }
void kiln_add_own_mirror(Mirror *mirror) { add(&own.mirrors, mirror); }
void kiln_remove_own_mirrors(Span overlapping) { remove_from(&own.mirrors, overlapping); }
void kiln_take_own_mirror(Mirror *mirror) { unlist(&own.mirrors, find(&own.mirrors, mirror->span)); }

void kiln_enter_kept(bool always) {
    if (own.entries++ == 0 && (always || kiln_anything_is_kept())) {
        pthread_mutex_lock(&kept.lock);
        own.has_lock = true;
    }
}

void kiln_leave_kept(void) {
    if (--own.entries == 0 && own.has_lock) {
        own.has_lock = false;
        pthread_mutex_unlock(&kept.lock);
    }
}

void kiln_hold(Mirror *kept_range) { atomic_store(&kept_range->is_held, true); }

void kiln_let_go(Mirror *kept_range) {
    pthread_mutex_lock(&holding.lock);
    atomic_store(&kept_range->is_held, false);
    pthread_cond_signal(&holding.ended);
    pthread_mutex_unlock(&holding.lock);
}

static void await_holder(Mirror *kept_range) {
    NO_CANCELLING;
    pthread_mutex_lock(&holding.lock);
    while (atomic_load(&kept_range->is_held))
        pthread_cond_wait(&holding.ended, &holding.lock);
    pthread_mutex_unlock(&holding.lock);
}

MirrorRun kiln_kept_mirrors(Span overlapping) {
    MirrorRun run = own.has_lock ? find(&kept.mirrors, overlapping) : (MirrorRun){0};
    for (size_t i = 0; i < run.count; i++)
        if (atomic_load(&run.at[i]->is_held))
            await_holder(run.at[i]);
    return run;
}

Mirror *kiln_kept_holder(Span span) {
    MirrorRun run = kiln_kept_mirrors(span);
    return run.count == 1 && span_holds(run.at[0]->span, span) ? run.at[0] : NULL;
}

void kiln_add_kept_mirror(Mirror *mirror) {
    add(&kept.mirrors, mirror);
    atomic_store(&kiln_keeps_ranges, true);
}

void kiln_remove_kept_mirrors(Span overlapping) {
    remove_from(&kept.mirrors, overlapping);
    atomic_store(&kiln_keeps_ranges, kept.mirrors.count != 0);
}

void kiln_note_kept_cached(void) {
    own.cached++;
    atomic_fetch_add(&kept.cached, 1);
}

bool kiln_kept_was_ever_cached(void) { return atomic_load_explicit(&kept.cached, memory_order_relaxed) != 0; }
uint64_t kiln_kept_cached_here(void) { return own.cached; }
uint64_t kiln_kept_cached_by_others(void) {
    /* Not a plain load, which could pass this thread's earlier stores to kept bytes. */
    return atomic_fetch_add(&kept.cached, 0) - own.cached;
}
