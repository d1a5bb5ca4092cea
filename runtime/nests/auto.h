/* The `auto` setting: the user's own loop, one core, all cores or a GPU. docs/auto.md has the rules. */
#ifndef KILN_AUTO_H
#define KILN_AUTO_H

#include "memory/residency.h"
#include "nests/nest.h"

/* Simple operations that take no longer than it takes to get a kernel going. */
#define TINY_WORK 2000.0

static inline double work_of(const kiln_rt_shape *shape) {
    double threads = (double)shape->iterations * (shape->group_threads > 1 ? (double)shape->group_threads : 1);
    return threads * (shape->work > 1 ? shape->work : 1);
}

static inline bool is_tiny(const kiln_rt_shape *shape) {
    return shape->iterations < 2 || (shape->steps >= 0 && work_of(shape) < TINY_WORK);
}

static inline bool has_only_a_kernel(const kiln_rt_nest *nest) {
    return flags_of(nest) & (KILN_RT_IS_GRID | KILN_RT_IS_CHECKED);
}

bool kiln_begin_choice(const kiln_rt_nest *nest, const kiln_rt_shape *shape, size_t depth);

/* Asked once for a run of a nest, before its footprint is derived. If the answer is no, kiln_run_automatically goes on
 * from here. `depth` counts the calls under way: the user's loop is timed until its own call is next heard from. */
static inline bool kiln_stays_as_written(const kiln_rt_nest *nest, const kiln_rt_shape *shape, size_t depth) {
    return (is_tiny(shape) && !has_only_a_kernel(nest) && !kiln_is_resident()) || kiln_begin_choice(nest, shape, depth);
}

/* Whether kiln_begin_choice has ruled out a GPU for this run of the nest. */
bool kiln_has_chosen_cpu(const kiln_rt_nest *nest);

/* Whether there is a GPU that is worth weighing for this much work. */
bool kiln_may_prefer_gpu(const kiln_rt_nest *nest, const kiln_rt_shape *shape);

/* A call is about to return its data. It need not say so unless kiln_needs_clearing_up is set. */
void kiln_auto_call_ends(size_t depth);

#endif
