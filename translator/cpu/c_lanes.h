/* Kernels that are planned for lanes, as C over the operations of kiln/lanes.h. */
#ifndef KILN_CPU_C_LANES_H
#define KILN_CPU_C_LANES_H

#include "cpu/c_writer.h"

typedef struct {
    CWriter scalar; /* for all that is uniform */
    int width;
    const Gangs *gangs; /* that run the code at hand; outside them, one whose shapes are all uniform */
    Table copies;       /* what names each gang's copy of a variable */
    bool marks_lines;
    bool may_bypass_cache; /* `kiln_unfit` holds the bits of an address that forbid it */
} LaneWriter;

/* The name of the masks of the lanes that are on, without the gang's number; null where all are. */
typedef const char *Mask;

/* c_lane_values.c */
PRINTF_LIKE(2) const char *lane_name(const LaneWriter *w, const char *pattern, ...);
/* How lanes hold a type: "mask", "i32", "i64", "f32" or "f64". */
const char *lane_kind(const Type *type);
const char *gang_copy(LaneWriter *w, const Var *var, int gang);
const char *mask_text(const LaneWriter *w, Mask mask, int gang);
const char *lanes_text(LaneWriter *w, const Expr *expr, int gang);
/* From unsigned integers of the type's size, as memory has them, and back. */
const char *from_bits_text(const LaneWriter *w, const Type *type, const char *bits);
const char *to_bits_text(const LaneWriter *w, const Type *type, const char *value);

/* c_lane_memory.c */
const char *load_text(LaneWriter *w, Block block, int position, Mask mask, int gang);
/* Returns how many statements it has written. */
int write_stores(LaneWriter *w, Block block, int position, Mask mask);

/* c_lane_statements.c */
void declare_in_lanes(LaneWriter *w, const Var *var);
/* Declares what the gangs' body changes, but for `declared`, and writes it. */
void write_gangs_body(LaneWriter *w, VarList declared);
void write_lane_statements(LaneWriter *w, Block block);

/* c_lane_functions.c */
const char *library_name_in_lanes(CFile *file, Function *function, int width);

#endif
