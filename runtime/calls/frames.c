/* The thread's stack of frames, and the call sites announced to it. */
#include "calls/frames.h"

#include "base/host_memory.h"
#include "calls/process.h"
#include "devices/cpu/pool.h"
#include "footprint/extents.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

_Thread_local Thread kiln_thread;

static pthread_key_t exit_key;
static atomic_uint callers;

static void free_thread(void *unused) {
    (void)unused;
    free(kiln_thread.frames.at);
    memset(&kiln_thread.frames, 0, sizeof kiln_thread.frames);
    kiln_free_extents();
    /* After main has called pthread_exit, the process ends only with its last thread. */
    if (atomic_fetch_sub(&callers, 1) == 1)
        kiln_pool_stop();
}

static void make_exit_key(void) { pthread_key_create(&exit_key, free_thread); }

/* The main thread counts from the start, so that the pool outlasts threads that come and go. */
__attribute__((constructor)) static void count_caller(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_exit_key);
    if (!pthread_getspecific(exit_key))
        atomic_fetch_add(&callers, 1);
    pthread_setspecific(exit_key, &kiln_thread);
}

void kiln_grow_frames(void) {
    count_caller();
    kiln_start_runtime();
    RESERVE(kiln_thread.frames, kiln_thread.frames.count + 1);
}

Frame *kiln_push_launch(const void *anchor, Site site) {
    Frame *frame = kiln_push_frame(FRAME_LAUNCH, anchor, site);
    *frame = (Frame){FRAME_LAUNCH, frame->anchor, site, frame->launch, frame->calls, .status = KILN_OK};
    return frame;
}

void kiln_pop_frames(size_t depth) {
    Thread *thread = &kiln_thread;
    thread->frames.count = min_u64(thread->frames.count, depth);
    while (thread->announced_count && thread->announced[thread->announced_count - 1].depth > depth)
        thread->announced_count--;
    kiln_end_extents(depth);
}

/* Never true of a live frame. On a stack of the user's own, or a sanitizer's, addresses say nothing. */
static bool is_dead(const Frame *frame, Address new_anchor) {
    Address here = address_of(__builtin_frame_address(0));
    return frame->anchor == new_anchor ||
           (frame->anchor < here && span_holds(kiln_stack(), (Span){frame->anchor, here}));
}

void kiln_prune_frames(const void *anchor) {
    for (const Frame *top; (top = top_frame()) && is_dead(top, address_of(anchor));) {
        size_t depth = kiln_thread.frames.count - 1;
        /* A launch's anchor is in its caller, and outlives a jump back to there. How far a handler jumped is unknown.
         */
        if (top->kind == FRAME_HANDLER)
            depth = 0;
        else if (top->kind == FRAME_CALL && depth > 0 && top[-1].kind == FRAME_LAUNCH)
            depth--;
        kiln_pop_frames(depth);
    }
}

static void remove_announcement(Thread *thread, size_t index) {
    for (thread->announced_count--; index < thread->announced_count; index++)
        thread->announced[index] = thread->announced[index + 1];
}

void kiln_rt_site(const char *function, const char *file, int line, int shares) {
    Thread *thread = &kiln_thread;
    if (thread->frames.count)
        kiln_prune_frames(NULL);
    if (thread->announced_count == MOST_ANNOUNCEMENTS)
        remove_announcement(thread, 0);
    thread->announced[thread->announced_count++] = (Announcement){function, {file, line}, shares, thread->frames.count};
}

bool kiln_find_announcement(const char *function, Site *site) {
    Thread *thread = &kiln_thread;
    for (size_t i = thread->announced_count; i > 0 && thread->announced[i - 1].depth == thread->frames.count; i--) {
        const Announcement *announced = &thread->announced[i - 1];
        if (announced->function == function || strcmp(announced->function, function) == 0) {
            copy_site(site, &announced->site);
            bool shares = announced->shares;
            remove_announcement(thread, i - 1);
            return shares;
        }
    }
    return false;
}

void kiln_stop_sharing(void) {
    for (size_t i = 0; i < kiln_thread.announced_count; i++)
        kiln_thread.announced[i].shares = false;
}

void kiln_rt_name_extent(const volatile void *pointer, kiln_i64 bytes, const char *name) {
    const Frame *top = top_frame();
    if (top && top->calls)
        kiln_declare_extent(span_at(pointer, bytes > 0 ? (uint64_t)bytes : 0), name, kiln_thread.frames.count - 1);
}

void kiln_rt_declare_extent(const volatile void *pointer, kiln_i64 bytes) { kiln_rt_name_extent(pointer, bytes, ""); }
