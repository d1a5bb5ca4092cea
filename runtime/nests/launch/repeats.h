/* For the profile: arrays that are uploaded again and again. */
#ifndef KILN_REPEATS_H
#define KILN_REPEATS_H

#include "base/timeline.h"
#include "nests/nest.h"

typedef struct {
    const char *name; /* null: no more */
    /* Of uploads that found it as an earlier call had left it, and of those after the first in this call. */
    uint64_t unchanged_bytes, repeated_bytes;
    unsigned repeats;
} Upload;

/* Before a kernel's data is placed. */
void kiln_note_uploads(const NestRun *run, const Footprint *footprint);
/* At the end of the thread's call, gives the arrays that it has used, one at a time. */
Upload kiln_take_upload(void);

#endif
