/* The inner loops whose passes a group's threads can deal out among themselves. */
#ifndef KILN_SCHEDULES_ROW_LOOPS_H
#define KILN_SCHEDULES_ROW_LOOPS_H

#include "plan/plan.h"
#include "schedules/slopes.h"

typedef struct {
    Counting counting;
    Slopes slopes;
    Table surroundings; /* the values of temporaries from before the loop */
    LIST(Fold) folds;   /* all that one pass hands to the next, or to the code after the loop */
} RowLoop;

/* A float minimum or maximum by comparison: with a NaN, or both zeros, its result hangs on the order. */
bool is_order_sensitive(const Fold *fold);
/* Fails unless the passes of this loop of `function` may run in any order. */
bool examine_row_loop(const Plan *plan, const Nest *nest, const Function *function, const Stmt *loop, RowLoop *row);

#endif
