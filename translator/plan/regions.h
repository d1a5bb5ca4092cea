/* Host code that is printed from the IR: statements from one macro, the loops that one loop is split into, and
 * the loops of helpers that the host calls. */
#ifndef KILN_PLAN_REGIONS_H
#define KILN_PLAN_REGIONS_H

#include "plan/planner.h"

/* Each returns null if it finds no nest. */
Region *plan_region(Planner *p, const Outline *outline, Obstacle *obstacle);
/* For a statement that calls a helper with loops. */
Region *plan_helper_loops(Planner *p, const Outline *outline);
Region *region_of(Planner *p, Block code, Surroundings outside, Obstacle *obstacle);
/* Splits a loop into several, if that makes more of it parallel; `whole` is its plan as one nest, or null. */
Region *plan_fission(Planner *p, Block code, Surroundings around, const Nest *whole, Obstacle *obstacle);
/* Takes the first iteration off a loop, if the rest is then parallel. */
Region *plan_peeling(Planner *p, Block code, Surroundings around);

/* Once all of the function's nests are known. */
void plan_region_syncs(Planner *p, PieceList pieces);
void add_region_nests(PieceList pieces, NestList *nests);

#endif
