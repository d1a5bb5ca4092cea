/* Nests written the way the translator writes them. Each function runs one, on the host if the runtime says so. */
#ifndef NESTS_H
#define NESTS_H

#include <kiln/abi.h>
#include <stdbool.h>
#include <stdint.h>

/* to[row, column] = from[row, column], scrambled `steps` times, unless the result has a bit of `skip`. */
typedef struct {
    uint32_t *from, *to;
    int from_row, from_column, to_row, to_column; /* strides, in elements */
    int rows, columns;
    uint32_t salt, skip, steps;
    /* How the descriptors describe it. */
    int margin;       /* if not 0, `from` is only known to lie within this many more columns on each side */
    bool around;      /* `from` has no known bounds */
    bool hides_steps; /* the inner loop has none either */
    bool by_address;  /* the arguments are too large to push */
    char padding[64];
} Map;

Map dense_map(uint32_t *from, uint32_t *to, int count);
void map_in_plain_c(const Map *map);
kiln_rt_outcome run_map(Map map);
/* The same as a whole compute function, named "map" and defined at map.c:1. */
kiln_rt_outcome call_map(Map map);

typedef struct {
    uint32_t count;
    float sum;
} Tally;

typedef struct {
    const uint32_t *from;
    uint32_t *to;
    uint32_t limit;
    int count;
    Tally tally;
} Filter;

/* Adds the values above the limit to the tally. The second also copies them to to[tally.count++]. */
kiln_rt_outcome run_tally(Filter *filter);
kiln_rt_outcome run_filter(Filter *filter);

/* table[row][column] += row + column, for the rows that are not null. */
typedef struct {
    uint32_t **table;
    int rows, columns;
} Rows;

kiln_rt_outcome run_rows(Rows rows);
/* The same, with the pointers followed blindly; a stray one is a fault at line 77. */
kiln_rt_outcome run_rows_anywhere(Rows rows);

/* Announces a host statement that touches these elements. */
void touch_on_host(const uint32_t *pointer, int count, bool writes);

kiln_rt_box box_of(kiln_rt_reach reach, const void *pointer, int element_size, int count);

/* Makes the rest of the block a compute function's body. */
#define COMPUTE_BODY(name)                                                                                             \
    static const kiln_rt_function function = {KILN_ABI_VERSION, name, name ".c", 1};                                   \
    kiln_rt_call call __attribute__((cleanup(kiln_rt_end)));                                                           \
    kiln_rt_begin(&call, &function)

#endif
