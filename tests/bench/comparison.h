/* A table of kernels, with a column for Kiln and for each peer, and the targets that it is held to. */
#ifndef BENCH_COMPARISON_H
#define BENCH_COMPARISON_H

#include "race.h"

enum { MOST_ROWS = 16 };

typedef struct {
    const char *name;
    Workload (*describe)(int bits);
    bool is_square;
    int least_bits, most_bits; /* that all peers can take; the least is also the size of a quick run */
    int bits, short_bits;
    bool is_bound_by_memory;
    const char *only_peer; /* the row is there for this peer's target, and counts in no mean */
} Row;

typedef enum { MEAN, MEAN_NOT_BOUND_BY_MEMORY, WORST, ONE_ROW } Summary;

typedef struct {
    const char *peer;
    Summary summary;
    const char *row;
    double least_speed; /* the peer's time over Kiln's; 0 if the figure is only shown */
} Target;

typedef struct {
    const char *name, *explanation;
    const Row *rows;         /* each list ends with a null name */
    const Entrant *entrants; /* Kiln first */
    const Target *targets;
} Comparison;

void offer_comparison(const Comparison *comparison);
bool run_comparison(const Comparison *comparison);

#endif
