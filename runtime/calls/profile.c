/* Adds up each call site's figures. Names are copied, since the library that holds them may be unloaded before exit. */
#include "calls/profile.h"

#include "base/stats.h"
#include "nests/launch/repeats.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 40, TIMES_TO_MATTER = 2 };

typedef struct {
    char *name;
    uint64_t unchanged_bytes, repeated_bytes, unchanged, repeats;
} Array;

typedef struct {
    char *function, *file;
    int line;
    bool is_data;
    long long calls;
    kiln_call_stats sum; /* its device is "several" once calls have differed */
    VECTOR(Array) arrays;
} Row;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(Row) rows;

static char *copy_of(const char *text) { return memcpy(kiln_zeroed(strlen(text) + 1, 1), text, strlen(text)); }

static Row *row_for(const char *function, bool is_data, Site site) {
    const char *file = site.file ? site.file : "?";
    for (size_t i = rows.count; i-- > 0;)
        if (rows.at[i].line == site.line && strcmp(rows.at[i].function, function) == 0 &&
            strcmp(rows.at[i].file, file) == 0)
            return &rows.at[i];
    PUSH(rows, (Row){copy_of(function), copy_of(file), site.line, .is_data = is_data});
    return &rows.at[rows.count - 1];
}

static void add_figures(Row *row, const kiln_call_stats *stats) {
    kiln_call_stats *sum = &row->sum;
    bool is_alike = row->calls++ == 0 || strcmp(sum->device, stats->device) == 0;
    snprintf(sum->device, sizeof sum->device, "%s", row->is_data ? "" : is_alike ? stats->device : "several");
    sum->up_bytes += stats->up_bytes;
    sum->down_bytes += stats->down_bytes;
    sum->total_ms += stats->total_ms;
    sum->setup_ms += stats->setup_ms;
    sum->upload_ms += stats->upload_ms;
    sum->compute_ms += stats->compute_ms;
    sum->download_ms += stats->download_ms;
}

static void add_upload(Row *row, Upload upload) {
    size_t i = 0;
    while (i < row->arrays.count && strcmp(row->arrays.at[i].name, upload.name) != 0)
        i++;
    if (i == row->arrays.count)
        PUSH(row->arrays, (Array){.name = copy_of(upload.name)});
    Array *array = &row->arrays.at[i];
    array->unchanged_bytes += upload.unchanged_bytes;
    array->unchanged += upload.unchanged_bytes != 0;
    array->repeated_bytes += upload.repeated_bytes;
    array->repeats += upload.repeats;
}

void kiln_profile_call(const char *function, bool is_data, Site site, const kiln_call_stats *stats) {
    double begin = kiln_stats.started * 1e-3;
    kiln_add_to_timeline(&(Happening){.name = function,
                                      .category = is_data ? "data" : "call",
                                      .begin = begin,
                                      .end = begin + stats->total_ms * 1e-3,
                                      .file = site.file,
                                      .line = site.line,
                                      .bytes = (uint64_t)(stats->up_bytes + stats->down_bytes),
                                      .ran_on = is_data ? NULL : stats->device});
    pthread_mutex_lock(&lock);
    Row *row = row_for(function, is_data, site);
    add_figures(row, stats);
    for (Upload upload; !is_data && (upload = kiln_take_upload()).name;)
        add_upload(row, upload);
    pthread_mutex_unlock(&lock);
}

/* ---- The summary ---- */

/* With two decimals, and a point whatever the locale. */
static void print_figure(double value) {
    long long hundredths = (long long)(value * 100 + 0.5);
    fprintf(stderr, " %6lld.%02lld", hundredths / 100, hundredths % 100);
}

static void print_row(const Row *row) {
    const kiln_call_stats *sum = &row->sum;
    double figures[] = {sum->total_ms,
                        sum->setup_ms,
                        sum->upload_ms,
                        sum->compute_ms,
                        sum->download_ms,
                        (double)sum->up_bytes / 1e6,
                        (double)sum->down_bytes / 1e6};
    fprintf(stderr, "%8lld", row->calls);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        print_figure(figures[i]);
    fprintf(stderr, "  %-9s %s at %s:%d\n", sum->device, row->function, row->file, row->line);
}

static void advise(const Row *row, const Array *array) {
    if (array->unchanged >= TIMES_TO_MATTER)
        fprintf(stderr,
                "kiln: note: %s:%d: '%s' of %s was uploaded %llu times (%llu kB) as an earlier call had left it; call "
                "kiln_keep on it before the first call, and kiln_release after the last\n",
                row->file, row->line, array->name, row->function, (unsigned long long)array->unchanged,
                (unsigned long long)array->unchanged_bytes / 1000);
    if (array->repeats >= TIMES_TO_MATTER)
        fprintf(stderr,
                "kiln: note: %s:%d: '%s' was uploaded %llu more times (%llu kB) within calls of %s; host statements "
                "between its loops write it or call a function that kilnc cannot see, or device memory is short\n",
                row->file, row->line, array->name, (unsigned long long)array->repeats,
                (unsigned long long)array->repeated_bytes / 1000, row->function);
}

static int by_time(const void *a, const void *b) {
    double x = ((const Row *)a)->sum.total_ms, y = ((const Row *)b)->sum.total_ms;
    return (x < y) - (x > y);
}

/* A destructor, so that calls made by exit handlers count too. */
__attribute__((destructor)) static void print_summary(void) {
    if (!kiln_is_profiling)
        return;
    const char *path = kiln_close_timeline();
    pthread_mutex_lock(&lock);
    if (rows.count)
        qsort(rows.at, rows.count, sizeof *rows.at, by_time);
    fprintf(stderr, "kiln: profile, in ms and MB%s%s\n", path ? "; the timeline is in " : "", path ? path : "");
    fprintf(stderr, "%8s %9s %9s %9s %9s %9s %9s %9s  %-9s %s\n", "calls", "total", "set-up", "upload", "compute",
            "download", "MB up", "MB down", "device", "site");
    for (size_t i = 0; i < rows.count && i < MOST_ROWS; i++)
        print_row(&rows.at[i]);
    if (rows.count > MOST_ROWS)
        fprintf(stderr, "%8s and %zu sites that took less\n", "", rows.count - MOST_ROWS);
    for (const Row *row = rows.at; row && row < rows.at + rows.count; row++)
        for (size_t i = 0; i < row->arrays.count; i++)
            advise(row, &row->arrays.at[i]);
    pthread_mutex_unlock(&lock);
}
