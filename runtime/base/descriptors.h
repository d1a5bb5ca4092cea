/* Reading the fields of a nest that version 1 of the descriptor lacks. */
#ifndef KILN_DESCRIPTORS_H
#define KILN_DESCRIPTORS_H

#include "base/base.h"

static inline unsigned flags_of(const kiln_rt_nest *nest) { return nest->version >= 2 ? nest->flags : 0; }
static inline bool is_grid(const kiln_rt_nest *nest) { return flags_of(nest) & KILN_RT_IS_GRID; }
static inline bool has_messages(const kiln_rt_nest *nest) { return nest->version >= 2 && nest->message_count > 0; }
static inline bool has_workspace(const kiln_rt_nest *nest) { return nest->version >= 2 && nest->workspace; }
static inline bool has_types(const kiln_rt_nest *nest) { return nest->version >= 2 && nest->types; }

/* What errors call it. */
static inline const char *nest_noun(const kiln_rt_nest *nest) { return is_grid(nest) ? "grid kernel" : "loop"; }

#endif
