/* The benchmark's tables. Each prints itself as Markdown. */
#ifndef BENCH_TABLES_H
#define BENCH_TABLES_H

#include "options.h"

typedef struct {
    const char *name;
    void (*offer)(void); /* its rows and peers, as words */
    bool (*run)(void);   /* prints nothing if none of its rows is chosen; false if a result was wrong */
} Table;

extern const Table cpu_table, gpu_table, grid_cpu_table, grid_gpu_table, auto_table, paths_table;

static inline const char *verdict(bool is_met) { return is_met ? "met" : "MISSED"; }

#endif
