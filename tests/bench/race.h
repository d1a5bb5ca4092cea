/* Times any number of contenders on one workload, and checks their results. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "peers/peer.h"

enum { MOST_ENTRANTS = 8 };

typedef struct {
    const char *name;
    const char *device; /* if set, this is Kiln with that setting */
    bool keeps_arrays;  /* Kiln's, on that device */
    const Peer
        *linked; /* else a peer in this program; if null too, the module NAME.so in the folder `peers` beside it */
} Entrant;

typedef enum { FAILED, TIMED, ABSENT, NOT_ENTERED } Outcome;

typedef struct {
    Outcome outcome;
    double ms;
    char note[160]; /* the peer's description, or where Kiln ran */
} Result;

/* A null entrant is NOT_ENTERED. `turn_ms` is how long each runs before the next. False if any has FAILED. */
bool race(const Workload *workload, const Entrant *const *entrants, int count, double turn_ms, Result *results);

extern const Peer glsl_peer;

/* A time with three digits, or the outcome as a word. */
void print_result(const Result *result);

#endif
