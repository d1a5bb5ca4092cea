/* Deals a nest's cells out to devices as they come free, by the speed that each has shown. The caller locks. */
#ifndef KILN_DEALER_H
#define KILN_DEALER_H

#include "base/settings.h"

typedef struct {
    uint64_t next, count;      /* cells */
    double rates[MAX_TARGETS]; /* cells a second; 0 until known */
    bool has_left[MAX_TARGETS];
    int members;
    double most_seconds; /* for one hand */
} Dealer;

/* Takes some cells from `next` on for this member, and says how many. After 0 the member has left. Each member's first
 * hand must be dealt before any other, in order; it is empty only if the cells are fewer than the members. */
uint64_t kiln_deal(Dealer *dealer, int member, bool is_first);

#endif
