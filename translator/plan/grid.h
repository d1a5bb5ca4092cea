/* What the files that plan a grid kernel share. */
#ifndef KILN_PLAN_GRID_H
#define KILN_PLAN_GRID_H

#include "plan/assembly.h"

/* The variables that stand for a thread's identifiers. */
struct GridIds {
    const Var *global[3], *local[3], *group[3];
};

/* uniformity.c: which variables may differ between the threads of a group. */
typedef struct {
    Table varying;
    bool loads_vary; /* else only where their addresses do */
} Uniformity;

Uniformity find_uniformity(Block body, VarList varying, bool loads_vary);
bool varies(const Uniformity *u, const Expr *expr);
/* Whether some threads may leave the loop before others. */
bool diverges(const Uniformity *u, const Stmt *loop);
/* A barrier or DEVICE_ANY in the block; else null. */
const Stmt *find_barrier(Block block);
/* One that only some threads may reach. */
const Stmt *find_divergent_barrier(const Uniformity *u, Block block);

/* barriers.c: leaves every barrier where all threads reach it together; a thread that should not be there only waits.
 * Exits are failures. */
Block converge(Assembly *a, Block body, bool loads_vary);

/* tangles.c: chooses the objects to blur, if the kernel is like a whole program or stores pointers in them. */
void find_tangles(Subject *subject, bool is_program);

/* shared.c */
void plan_shared(Assembly *a);
/* Replaces shared variables by places in the group's memory: all, or those that GLSL cannot declare as they are. */
Block in_shared_memory(const Assembly *a, Block body, bool all);

/* group_loops.c: the CPU's code for one group, as loops over its threads between the barriers. The body is converged.
 * Adds to `setup` what must come first, once for all groups. */
Block as_thread_loops(Assembly *a, Block body, Block *setup);

/* grid_kernel.c */
const Expr *group_size(Assembly *a, int dimension);
const Expr *group_threads(Assembly *a);
/* A thread's number within its group. */
const Expr *thread_number(Assembly *a);
VarList local_ids(const Assembly *a);

#endif
