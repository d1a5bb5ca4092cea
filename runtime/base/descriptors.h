/* Reading a nest's descriptor, also the fields that version 1 lacks. */
#ifndef KILN_DESCRIPTORS_H
#define KILN_DESCRIPTORS_H

#include "base/base.h"

static inline unsigned flags_of(const kiln_rt_nest *nest) { return nest->version >= 2 ? nest->flags : 0; }
static inline bool is_grid(const kiln_rt_nest *nest) { return flags_of(nest) & KILN_RT_IS_GRID; }
static inline bool has_messages(const kiln_rt_nest *nest) { return nest->version >= 2 && nest->message_count > 0; }
static inline bool has_workspace(const kiln_rt_nest *nest) { return nest->version >= 2 && nest->workspace; }
static inline bool has_types(const kiln_rt_nest *nest) { return nest->version >= 2 && nest->types; }

static inline size_t largest_state(const kiln_rt_nest *nest) {
    return max_u64(nest->kernel.state_size, nest->survey ? nest->survey->state_size : 0);
}

/* What errors call it. */
static inline const char *nest_noun(const kiln_rt_nest *nest) { return is_grid(nest) ? "grid kernel" : "loop"; }

#endif
