/* What a thread is in the middle of: launches, compute functions and error handlers, innermost last.
 *
 * Frames live in thread-local storage and point to nothing on the stack, so a longjmp leaves nothing dangling. */
#ifndef KILN_FRAMES_H
#define KILN_FRAMES_H

#include "base/settings.h"

typedef struct {
    const char *file; /* null if unknown */
    int line;
} Site;

/* One wide load of members that have just been stored one by one would stall for as long as a tiny loop takes. */
static inline void copy_site(Site *to, const Site *from) {
    to->file = from->file;
    to->line = from->line;
}

typedef enum {
    FRAME_CALL,
    FRAME_LAUNCH,
    FRAME_HANDLER /* hides the frames below it, so that a handler may make calls, or jump away */
} FrameKind;

enum { NO_LAUNCH = -1 };

/* As the launch gave it. */
typedef struct {
    int groups[3], threads[3];
    const char *spelled; /* the options' text, or null */
} Grid;

typedef struct {
    FrameKind kind;
    Address anchor; /* an object in the owner's stack frame, which shows whether that is still there */
    Site site;
    int launch;     /* the innermost launch's place among the frames, or NO_LAUNCH */
    unsigned calls; /* compute functions running, this one included */
    union {
        struct { /* of a call */
            const char *name;
            bool shares;
            uint64_t kept_cached;
        };
        struct { /* of a launch */
            kiln_status status;
            Setting setting; /* its count is 0 if there is none */
            Grid grid;
            Failure *captured;     /* null, or where a failure goes instead of being reported */
            const char *call_text; /* null unless it is a KILN_ASYNC */
            struct Job *job;       /* what that has put off, or null */
        };
    };
} Frame;

typedef struct {
    const char *function;
    Site site;
    bool shares;
    size_t depth;
} Announcement;

enum { MOST_ANNOUNCEMENTS = 16 };

typedef struct {
    VECTOR(Frame) frames;
    Announcement announced[MOST_ANNOUNCEMENTS]; /* oldest first */
    size_t announced_count;
    Setting setting; /* from kiln_use_device; its count is 0 if there is none */
    bool collects_stats;
    kiln_call_stats last_call;
    struct Lane *lane; /* null unless this is one of the threads that make asynchronous calls */
} Thread;

extern _Thread_local Thread kiln_thread;

/* Null outside any. A pointer to a frame is good until the next push. */
static inline Frame *top_frame(void) {
    return kiln_thread.frames.count ? &kiln_thread.frames.at[kiln_thread.frames.count - 1] : NULL;
}

static inline Frame *current_launch(void) {
    const Frame *top = top_frame();
    return top && top->launch != NO_LAUNCH ? &kiln_thread.frames.at[top->launch] : NULL;
}

static inline bool launch_has_failed(void) { return current_launch() && current_launch()->status != KILN_OK; }

void kiln_grow_frames(void);

/* The caller fills the fields of its kind. */
static inline Frame *kiln_push_frame(FrameKind kind, const void *anchor, Site site) {
    Thread *thread = &kiln_thread;
    if (!thread->frames.at || thread->frames.count == thread->frames.room)
        kiln_grow_frames();
    size_t depth = thread->frames.count++;
    Frame *frame = &thread->frames.at[depth];
    bool inherits = depth > 0 && kind != FRAME_HANDLER;
    frame->kind = kind;
    frame->anchor = address_of(anchor);
    copy_site(&frame->site, &site);
    frame->launch = kind == FRAME_LAUNCH ? (int)depth : inherits ? frame[-1].launch : NO_LAUNCH;
    frame->calls = (inherits ? frame[-1].calls : 0) + (kind == FRAME_CALL);
    return frame;
}

/* With no options, and nothing inherited from an enclosing launch. */
KILN_ADDRESS_ONLY Frame *kiln_push_launch(const void *anchor, Site site);

void kiln_pop_frames(size_t depth);
/* Pops those that a longjmp has left behind. `anchor` is that of the frame about to be pushed, or null. */
void kiln_prune_frames(const void *anchor);

/* Takes the latest announcement of this function at this depth, if there is one. Says whether it shares. */
bool kiln_find_announcement(const char *function, Site *site);
static inline bool kiln_take_announcement(const char *function, Site *site) {
    Thread *thread = &kiln_thread;
    const Announcement *last = thread->announced_count ? &thread->announced[thread->announced_count - 1] : NULL;
    if (!last || last->function != function || last->depth != thread->frames.count)
        return kiln_find_announcement(function, site);
    thread->announced_count--;
    copy_site(site, &last->site);
    return last->shares;
}
/* Code that Kiln cannot see is about to run, and may call an announced function by another way. */
void kiln_stop_sharing(void);

/* The setting in force. Its count is 0 if that is KILN_DEVICE's, and bad. */
static inline const Setting *kiln_current_setting(void) {
    const Frame *launch = current_launch();
    if (launch && launch->setting.count)
        return &launch->setting;
    return kiln_thread.setting.count ? &kiln_thread.setting : &kiln_environment()->setting;
}

/* Whether any of that setting's devices exists. */
kiln_status kiln_check_setting(void);

#endif
