/* The descriptors of the test nests. */
#include "nests.h"

#include <stddef.h>

#include "filter_spirv.h"
#include "map_by_address_spirv.h"
#include "map_spirv.h"
#include "rows_spirv.h"
#include "survey_spirv.h"

#define SPIRV(array) .spirv = (array), .spirv_words = sizeof(array) / sizeof *(array)
#define MOVES(array) .relocation_count = sizeof(array) / sizeof *(array), .relocations = (array)
#define NEST(where, size)                                                                                              \
    .version = KILN_ABI_VERSION, .file = (where), .line = 5, .device_args_size = (size), .cache = &(void *){0}

kiln_rt_box box_of(kiln_rt_reach reach, const void *pointer, int element_size, int count) {
    return (kiln_rt_box){reach,     2,         pointer,
                         INT64_MIN, INT64_MAX, {{1, 0, element_size - 1}, {element_size, 0, count - 1}}};
}

/* ---- Map ---- */

Map dense_map(uint32_t *from, uint32_t *to, int count) {
    return (Map){from, to, .from_column = 1, .to_column = 1, .rows = 1, .columns = count, .salt = 12345, .steps = 1};
}

static void map_part(const void *args, kiln_i64 first, kiln_i64 end, void *state, const void *prefix) {
    (void)state, (void)prefix;
    const Map *map = args;
    for (kiln_i64 i = first; i < end; i++) {
        kiln_i64 row = i / map->columns, column = i % map->columns;
        uint32_t value = map->from[row * map->from_row + column * map->from_column];
        for (uint32_t step = 0; step < map->steps; step++)
            value = value * 1664525 + (value >> 7) + map->salt;
        if (!(value & map->skip))
            map->to[row * map->to_row + column * map->to_column] = value;
    }
}

void map_in_plain_c(const Map *map) { map_part(map, 0, (kiln_i64)map->rows * map->columns, NULL, NULL); }

static int measure_map(void *args, kiln_rt_shape *shape) {
    const Map *map = args;
    *shape = (kiln_rt_shape){.iterations = (kiln_i64)map->rows * map->columns,
                             .outer_iterations = map->rows,
                             .work = 4.0 * map->steps + 2,
                             .steps = map->hides_steps ? -1.0 : map->steps};
    return 1;
}

static int derive_map(void *args, kiln_i64 first, kiln_i64 last, kiln_rt_box *boxes) {
    const Map *map = args;
    boxes[0] = box_of(map->around ? KILN_RT_AROUND : map->margin ? KILN_RT_WITHIN : KILN_RT_EXACTLY, map->from, 4, 1);
    boxes[0].axes[1] = (kiln_rt_axis){4L * map->from_column, -map->margin, map->columns - 1 + map->margin};
    boxes[0].axes[2] = (kiln_rt_axis){4L * map->from_row, first, last};
    boxes[1] = box_of(map->skip ? KILN_RT_WITHIN : KILN_RT_EXACTLY, map->to, 4, 1);
    boxes[1].axes[1] = (kiln_rt_axis){4L * map->to_column, 0, map->columns - 1};
    boxes[1].axes[2] = (kiln_rt_axis){4L * map->to_row, first, last};
    boxes[0].axis_count = boxes[1].axis_count = 3;
    if (map->around)
        kiln_rt_find_extent(&boxes[0]);
    return 1;
}

static const kiln_rt_access from_and_to[] = {{"from", 6, KILN_RT_READ, 0, -1}, {"to", 7, KILN_RT_WRITE, 1, -1}};
static const kiln_rt_test map_tests[] = {{0, 1, KILN_RT_APART_OR_IN_PLACE}, {1, 1, KILN_RT_APART_OR_IN_PLACE}};
static const kiln_rt_relocation two_pointers[] = {{0, 0, KILN_RT_MOVE_POINTER}, {8, 1, KILN_RT_MOVE_POINTER}};
static const kiln_rt_relocation one_pointer[] = {{0, 0, KILN_RT_MOVE_POINTER}};

#define MAP_KERNEL {2, 2, 2, from_and_to, map_tests, derive_map}, .run_on_cpu = map_part, MOVES(two_pointers)
static const kiln_rt_nest map_nest = {NEST("map.c", offsetof(Map, around)), .measure = measure_map,
                                      .kernel = {MAP_KERNEL, SPIRV(map_spirv)}};
static const kiln_rt_nest large_map_nest = {NEST("map.c", sizeof(Map)), .measure = measure_map,
                                            .kernel = {MAP_KERNEL, SPIRV(map_by_address_spirv)}};

kiln_rt_outcome run_map(Map map) {
    kiln_rt_outcome outcome = kiln_rt_run(map.by_address ? &large_map_nest : &map_nest, &map);
    if (outcome == KILN_RT_ON_HOST)
        map_in_plain_c(&map);
    return outcome;
}

kiln_rt_outcome call_map(Map map) {
    COMPUTE_BODY("map");
    return call.refused ? KILN_RT_FAILED : run_map(map);
}

/* ---- Tally and filter ---- */

static void add_tallies(void *into, const void *later) {
    ((Tally *)into)->count += ((const Tally *)later)->count;
    ((Tally *)into)->sum += ((const Tally *)later)->sum;
}

static void tally_part(const void *args, kiln_i64 first, kiln_i64 end, void *state, const void *prefix) {
    (void)prefix;
    const Filter *filter = args;
    Tally tally = {0};
    for (kiln_i64 i = first; i < end; i++)
        if (filter->from[i] > filter->limit)
            add_tallies(&tally, &(Tally){1, (float)filter->from[i]});
    *(Tally *)state = tally;
}

static void filter_part(const void *args, kiln_i64 first, kiln_i64 end, void *state, const void *prefix) {
    (void)state;
    const Filter *filter = args;
    uint32_t count = ((const Tally *)prefix)->count;
    for (kiln_i64 i = first; i < end; i++)
        if (filter->from[i] > filter->limit)
            filter->to[count++] = filter->from[i];
}

static int measure_filter(void *args, kiln_rt_shape *shape) {
    *shape = (kiln_rt_shape){
        .iterations = ((Filter *)args)->count, .outer_iterations = ((Filter *)args)->count, .work = 3, .steps = 0};
    return 1;
}

static int derive_tally(void *args, kiln_i64 first, kiln_i64 last, kiln_rt_box *boxes) {
    boxes[0] = box_of(KILN_RT_EXACTLY, ((Filter *)args)->from + first, 4, (int)(last - first + 1));
    return 1;
}

static int derive_filter(void *args, kiln_i64 first, kiln_i64 last, kiln_rt_box *boxes) {
    boxes[1] = box_of(KILN_RT_EXACTLY, ((Filter *)args)->to, 4, (int)((Filter *)args)->tally.count);
    return derive_tally(args, first, last, boxes);
}

#define TALLY_KERNEL                                                                                                   \
    {{1, 1, 0, from_and_to, NULL, derive_tally},                                                                       \
     sizeof(Tally),                                                                                                    \
     offsetof(Filter, tally),                                                                                          \
     add_tallies,                                                                                                      \
     tally_part,                                                                                                       \
     SPIRV(survey_spirv),                                                                                              \
     .flags = KILN_RT_BATCHED,                                                                                         \
     MOVES(one_pointer)}
static const kiln_rt_kernel survey = TALLY_KERNEL;
static const kiln_rt_test apart = {0, 1, KILN_RT_APART};
static const kiln_rt_nest tally_nest = {NEST("filter.c", sizeof(Filter)), .measure = measure_filter,
                                        .kernel = TALLY_KERNEL};
static const kiln_rt_nest filter_nest = {NEST("filter.c", sizeof(Filter)), .measure = measure_filter, .survey = &survey,
                                         .kernel = {{2, 2, 1, from_and_to, &apart, derive_filter},
                                                    .run_on_cpu = filter_part,
                                                    SPIRV(filter_spirv),
                                                    .flags = KILN_RT_BATCHED,
                                                    MOVES(two_pointers)}};

static kiln_rt_outcome run_counting(const kiln_rt_nest *nest, Filter *filter) {
    kiln_rt_outcome outcome = kiln_rt_run(nest, filter);
    if (outcome != KILN_RT_ON_HOST)
        return outcome;
    Tally tally;
    tally_part(filter, 0, filter->count, &tally, NULL);
    if (nest->survey)
        filter_part(filter, 0, filter->count, NULL, &filter->tally);
    add_tallies(&filter->tally, &tally);
    return outcome;
}

kiln_rt_outcome run_tally(Filter *filter) { return run_counting(&tally_nest, filter); }
kiln_rt_outcome run_filter(Filter *filter) { return run_counting(&filter_nest, filter); }

/* ---- Rows ---- */

static void rows_part(const void *args, kiln_i64 first, kiln_i64 end, void *state, const void *prefix) {
    (void)state, (void)prefix;
    const Rows *rows = args;
    for (kiln_i64 i = first; i < end; i++)
        if (rows->table[i / rows->columns])
            rows->table[i / rows->columns][i % rows->columns] += (uint32_t)(i / rows->columns + i % rows->columns);
}

static int measure_rows(void *args, kiln_rt_shape *shape) {
    const Rows *rows = args;
    *shape = (kiln_rt_shape){.iterations = (kiln_i64)rows->rows * rows->columns,
                             .outer_iterations = rows->rows,
                             .work = 3,
                             .steps = rows->rows};
    return 1;
}

static int derive_rows(void *args, kiln_i64 first, kiln_i64 last, kiln_rt_box *boxes) {
    const Rows *rows = args;
    boxes[0] = box_of(KILN_RT_EXACTLY, rows->table + first, sizeof *rows->table, (int)(last - first + 1));
    boxes[1] = box_of(KILN_RT_EXACTLY, NULL, 4, rows->columns);
    return 1;
}

static int derive_anywhere(void *args, kiln_i64 first, kiln_i64 last, kiln_rt_box *boxes) {
    derive_rows(args, first, last, boxes);
    boxes[1].reach = KILN_RT_ANYWHERE;
    return 1;
}

enum { UPDATES = KILN_RT_READ | KILN_RT_WRITE | KILN_RT_LOOKED_UP };
static const kiln_rt_access through_table[] = {{"table", 6, KILN_RT_READ, 0, -1}, {"table[row]", 7, UPDATES, -1, 0}};
static const kiln_rt_access blindly[] = {{"table", 6, KILN_RT_READ, 0, -1}, {"cells", 7, UPDATES, -1, -1}};
static const kiln_rt_test rows_tests[] = {{1, 1, KILN_RT_APART_OR_IN_PLACE}, {0, 1, KILN_RT_APART}};

#define ROWS_KERNEL .run_on_cpu = rows_part, SPIRV(rows_spirv), MOVES(one_pointer)
static const kiln_rt_nest rows_nest = {NEST("rows.c", sizeof(Rows)), .measure = measure_rows,
                                       .kernel = {{2, 1, 2, through_table, rows_tests, derive_rows}, ROWS_KERNEL}};
static const kiln_rt_nest anywhere_nest = {NEST("rows.c", sizeof(Rows)), .measure = measure_rows,
                                           .kernel = {{2, 1, 0, blindly, NULL, derive_anywhere}, ROWS_KERNEL}};

static kiln_rt_outcome run_over_rows(const kiln_rt_nest *nest, Rows rows) {
    kiln_rt_outcome outcome = kiln_rt_run(nest, &rows);
    if (outcome == KILN_RT_ON_HOST)
        rows_part(&rows, 0, (kiln_i64)rows.rows * rows.columns, NULL, NULL);
    return outcome;
}

kiln_rt_outcome run_rows(Rows rows) { return run_over_rows(&rows_nest, rows); }
kiln_rt_outcome run_rows_anywhere(Rows rows) { return run_over_rows(&anywhere_nest, rows); }

/* ---- Host statements ---- */

static int derive_given_box(void *args, kiln_i64 first, kiln_i64 last, kiln_rt_box *boxes) {
    (void)first, (void)last;
    boxes[0] = *(kiln_rt_box *)args;
    return 1;
}

void touch_on_host(const uint32_t *pointer, int count, bool writes) {
    kiln_rt_access access = {"pointer", 9, writes ? KILN_RT_WRITE : KILN_RT_READ, -1, -1};
    kiln_rt_box box = box_of(KILN_RT_EXACTLY, pointer, 4, count);
    if (kiln_rt_resident())
        kiln_rt_host(&(kiln_rt_footprint){1, 0, 0, &access, NULL, derive_given_box}, &box);
}
