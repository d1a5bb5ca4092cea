/* The file that KILN_PROFILE names: events in the Trace Event format, which Perfetto and Chromium open. */
#ifndef KILN_TIMELINE_H
#define KILN_TIMELINE_H

#include "base/base.h"

#include <sys/types.h>

/* Set before any call has begun, and cleared only in the child of a fork. */
extern bool kiln_is_profiling;

typedef struct {
    const char *name, *category;
    const char *device; /* whose track it goes on; null for this thread's */
    double begin, end;  /* by kiln_now */
    const char *file;   /* with `line`; may be null */
    int line;
    uint64_t bytes;
    const char *ran_on; /* may be null */
} Happening;

kiln_status kiln_open_timeline(const char *path);
/* Any thread may add, under any lock. */
void kiln_add_to_timeline(const Happening *happening);
/* Gives the file's name, or null if it could not be written in full; that has then been said. */
const char *kiln_close_timeline(void);

/* For a thread that lasts for one nest: all that are the same helper of the same thread get one track. */
void kiln_share_helpers_track(pid_t helped, int helper);

/* For this thread's track, from `begin` until now. */
void kiln_mark_phase(const char *name, double begin, uint64_t bytes);

#endif
