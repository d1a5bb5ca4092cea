/* Grid kernels: the CUDA model. A KILN_KERNEL function runs once for each thread of the grid that KILN_LAUNCH gives it.
 *
 * These need the translator, and have a meaning only in a grid kernel and the helpers that it calls. */
#ifndef KILN_GRID_H
#define KILN_GRID_H

#include "marks.h"

#if defined(__KILN__) && !defined(KILN_GENERATED)

#define KILN_KERNEL __attribute__((annotate("compute"), annotate("kernel")))
#define KILN_SHARED __attribute__((annotate("shared")))
#define KILN_GRID_FUNCTION(type, name, parameters, unused) type name parameters;
#define KILN_SUBGROUP_OVERLOAD(type) __attribute__((overloadable)) type kiln_mark_subgroup(int, type, int);
KILN_FOR_EACH_WORD_TYPE(KILN_SUBGROUP_OVERLOAD)
#undef KILN_SUBGROUP_OVERLOAD
#define KILN_SUBGROUP(operation, value, lane) kiln_mark_subgroup(operation, +(value), lane)

#else

/* On a function's definition or prototype. */
#define KILN_KERNEL
/* Before a local variable: there is one for each group. Constants, group sizes and scalar parameters may size it. */
#define KILN_SHARED
#define KILN_SUBGROUP(operation, value, lane) ((void)kiln_subgroup_lane(), (void)(lane), +(value))

#if defined(KILN_GENERATED) || defined(KILN_RUNTIME)
/* The text of a kernel stays in the program, but only a mistake runs it. */
#ifdef __cplusplus
extern "C"
#endif
    int
    kiln_outside_grid(const char *name);
#define KILN_GRID_FUNCTION(type, name, parameters, unused)                                                             \
    static __inline__ type name parameters { return (void)(unused), (type)kiln_outside_grid(#name); }
#else
#define KILN_GRID_FUNCTION(type, name, parameters, unused) type name parameters __asm__(#name "_needs_kilnc");
#endif

#endif

/* For dimension 0, 1 or 2. The global id is `group id * group size + local id`. */
KILN_GRID_FUNCTION(int, kiln_global_id, (int kiln_dimension), kiln_dimension)
KILN_GRID_FUNCTION(int, kiln_local_id, (int kiln_dimension), kiln_dimension)
KILN_GRID_FUNCTION(int, kiln_group_id, (int kiln_dimension), kiln_dimension)
KILN_GRID_FUNCTION(int, kiln_group_size, (int kiln_dimension), kiln_dimension)
KILN_GRID_FUNCTION(int, kiln_group_count, (int kiln_dimension), kiln_dimension)

/* Waits for the group's threads, which then see all of each other's writes. All must reach the same barriers. */
KILN_GRID_FUNCTION(int, kiln_mark_barrier, (void), 0)
#define kiln_barrier() ((void)kiln_mark_barrier())

/* A subgroup is the threads of a group that a device runs in step. Its size is the device's own, and 1 on the CPU.
 * The operations take in those of its threads that reach them together. */
KILN_GRID_FUNCTION(int, kiln_subgroup_size, (void), 0)
KILN_GRID_FUNCTION(int, kiln_subgroup_lane, (void), 0)
/* Bit k says whether the condition holds in lane k. */
KILN_GRID_FUNCTION(__UINT64_TYPE__, kiln_mark_ballot, (int kiln_condition), kiln_condition)
#define kiln_subgroup_ballot(condition) kiln_mark_ballot(!!(condition))
#define kiln_subgroup_sum(value) KILN_SUBGROUP(2, value, 0)
#define kiln_subgroup_min(value) KILN_SUBGROUP(3, value, 0)
#define kiln_subgroup_max(value) KILN_SUBGROUP(4, value, 0)
/* The sum over this lane and those below it, or only those below. */
#define kiln_subgroup_scan(value) KILN_SUBGROUP(5, value, 0)
#define kiln_subgroup_exclusive_scan(value) KILN_SUBGROUP(6, value, 0)
/* The value as another lane has it. */
#define kiln_subgroup_shuffle(value, lane) KILN_SUBGROUP(8, value, lane)

#undef KILN_GRID_FUNCTION

#endif
