/* The parts of kiln-bench-scale. Each checks its results, prints a table, and with `quick` uses small sizes. */
#ifndef BENCH_SCALE_PARTS_H
#define BENCH_SCALE_PARTS_H

#include <stdbool.h>

void bench_streaming(bool quick);
void bench_growth(bool quick);
void bench_indexes(bool quick);
void bench_ranks(bool quick);
void bench_calls(bool quick);

static inline const char *verdict(bool is_met) { return is_met ? "met" : "MISSED"; }

#endif
