/* Which variables may still be read, at every statement of a block at once. No statement may stand in it twice. */
#ifndef KILN_IR_LIVE_SETS_H
#define KILN_IR_LIVE_SETS_H

#include "ir/ir.h"

typedef const uint64_t *LiveSet;

typedef struct {
    LiveSet after;
    LiveSet aside; /* where an if's other branch begins, or a loop's every pass */
} LivePlace;

typedef struct {
    VarList variables; /* a set has a bit for each */
    Table numbers, places;
    LiveSet at_start;
} LiveSets;

LiveSets *find_live_sets(Block block, VarList live_at_end);
/* The variable's position in `variables`, or -1. */
int live_number(const LiveSets *sets, const Var *var);
bool is_in_live_set(const LiveSets *sets, LiveSet set, const Var *var);
LivePlace live_place(const LiveSets *sets, const Stmt *stmt);

#endif
