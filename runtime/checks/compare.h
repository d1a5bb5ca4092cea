/* Judges a kernel's results against those of the loop as it was written. */
#ifndef KILN_COMPARE_H
#define KILN_COMPARE_H

#include "checks/snapshot.h"
#include "nests/nest.h"

#include <kiln/verify.h>

typedef enum { AGREES, MAY_DIFFER, MUST_NOT_DIFFER } Verdict;

typedef struct {
    const NestRun *run; /* its main stage has the whole footprint */
    const Snapshots *snapshots;
    double tolerance;       /* negative: as the types and the nest suggest */
    double input_magnitude; /* of the floats that it sums; 0 until it is needed */

    /* The first of the gravest differences. */
    Verdict verdict;
    const char *name;
    Address address;
    int line;
    char text[400];
    const char *advice;
} Comparison;

/* The part of a written piece that is sure to be the user's own. */
Span kiln_compared_span(const Snapshots *snapshots, const Piece *piece);
void kiln_compare_memory(Comparison *comparison);
void kiln_compare_result(Comparison *comparison, const kiln_rt_result *result, const char *plain);

#endif
