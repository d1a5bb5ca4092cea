/* Telling the user's handler how far a long nest has come. */
#ifndef KILN_PROGRESS_H
#define KILN_PROGRESS_H

#include "base/base.h"

#include <kiln/scale.h>

/* How often progress is reported, and so also how long a device works without a break. */
#define SECONDS_A_ROUND 0.1

/* All zeros reports nothing. */
typedef struct {
    kiln_progress_handler handler;
    void *user;
    kiln_progress latest;
    uint64_t first; /* the iteration that this process starts at */
    double due;
    bool has_reported;
} Progress;

void kiln_begin_progress(Progress *progress, const kiln_rt_nest *nest, uint64_t total);
/* On the thread that began it, as often as is convenient. */
void kiln_report_progress(Progress *progress, uint64_t reached);
void kiln_end_progress(Progress *progress);

#endif
