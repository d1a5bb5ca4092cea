/* What can be known of a whole call before it runs, by which the runtime orders it among asynchronous ones. */
#ifndef KILN_PLAN_TURN_H
#define KILN_PLAN_TURN_H

#include "plan/planner.h"

/* Once the function's host code is planned. */
void plan_turn(Planner *p);

#endif
