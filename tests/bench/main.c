/* kiln-bench: Kiln beside hand-written Vulkan on the same driver, as a table of ratios. docs/testing.md has the method.
 *
 * The exit status tells only whether the results were right. Times depend on the machine, so they are shown beside
 * their targets and fail nothing. */
#include "measure.h"
#include "peer/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum { WORK, EXACT_MATH, FAST_MATH, BARE_SUBMIT, PEAK_MEMORY, TRANSLATION } Kind;

typedef struct {
    const char *name;
    Kind kind;
    int bits;
    double target; /* the greatest ratio that is aimed for; 0 for none */
    Workload (*describe)(int bits);
    MathFunction function;
    int terms;
} Row;

static const Row rows[] = {
    {"vector-add", WORK, 23, 1.15, .describe = vector_add_workload},
    {"fft-stage", WORK, 22, 1.15, .describe = fft_stage_workload},
    {"matmul", WORK, 9, 1.15, .describe = matmul_workload},
    {"sum", WORK, 24, 1.25, .describe = sum_workload},
    {"scan", WORK, 24, 1.25, .describe = scan_workload},
    {"filter", WORK, 24, 1.25, .describe = filter_workload},
    {"histogram", WORK, 24, 1.25, .describe = histogram_workload},
    {"sinf", EXACT_MATH, 23, 2, .function = MATH_SINF, .terms = 1},
    {"expf", EXACT_MATH, 23, 2, .function = MATH_EXPF, .terms = 1},
    {"logf", EXACT_MATH, 23, 2, .function = MATH_LOGF, .terms = 1},
    {"sinf-fast", FAST_MATH, 23, 1.15, .function = MATH_SINF, .terms = 1},
    {"expf-fast", FAST_MATH, 23, 1.15, .function = MATH_EXPF, .terms = 1},
    {"logf-fast", FAST_MATH, 23, 1.15, .function = MATH_LOGF, .terms = 1},
    {"sinf-dense", EXACT_MATH, 21, 0, .function = MATH_SINF, .terms = MATH_DENSE_TERMS},
    {"expf-dense", EXACT_MATH, 21, 0, .function = MATH_EXPF, .terms = MATH_DENSE_TERMS},
    {"logf-dense", EXACT_MATH, 21, 0, .function = MATH_LOGF, .terms = MATH_DENSE_TERMS},
    {"empty-call", BARE_SUBMIT, 0, 1.5, .describe = vector_add_workload},
    {"tiny-call", WORK, 0, 0, .describe = vector_add_workload},
    {"peak-memory", PEAK_MEMORY, 26, 1, .describe = vector_add_workload},
    {"translation", TRANSLATION, .target = 2},
};

enum { ROW_COUNT = sizeof rows / sizeof *rows, PATH_COUNT = 3, QUICK_BITS = 16, QUICK_MATMUL_BITS = 6 };

static const char *const path_names[PATH_COUNT] = {"default", "copy", "kept"};

typedef struct {
    bool quick, rows[ROW_COUNT], paths[PATH_COUNT];
} Choice;

static bool is_measured(const Row *row, MemoryPath path) {
    switch (row->kind) {
    case WORK: return true;
    case EXACT_MATH:
    case FAST_MATH: return path == PATH_KEPT;
    case BARE_SUBMIT:
    case PEAK_MEMORY: return path != PATH_KEPT;
    case TRANSLATION: return path == PATH_DEFAULT;
    }
    return false;
}

static int size_of(const Row *row, bool quick) {
    int most = row->describe == matmul_workload ? QUICK_MATMUL_BITS : QUICK_BITS;
    return quick && row->bits > most ? most : row->bits;
}

static Figures measure(const Row *row, MemoryPath path, bool quick) {
    int bits = size_of(row, quick);
    Workload work = row->describe ? row->describe(bits) : (Workload){0};
    switch (row->kind) {
    case WORK: break;
    case EXACT_MATH: work = exact_math_workload(bits, row->function, row->terms); break;
    case FAST_MATH: work = fast_math_workload(bits, row->function, row->terms); break;
    case BARE_SUBMIT: return measure_against_bare_submit(&work, path, quick);
    case PEAK_MEMORY: return measure_peak_memory(&work, path);
    case TRANSLATION: return measure_translation(quick);
    }
    return measure_work(&work, path, quick);
}

static void print_row(const Row *row, MemoryPath path, bool quick) {
    Figures figures = measure(row, path, quick);
    double ratio = figures.kiln / figures.peer;
    char size[16] = "-", anew[24] = "-";
    if (row->kind != TRANSLATION) {
        snprintf(size, sizeof size, "2^%d", size_of(row, quick));
        snprintf(anew, sizeof anew, "%lld", figures.made_anew);
    }
    printf("%-12s %-5s %-8s %10.3f %10.3f %-4s %5s %6.2f", row->name, size,
           row->kind == TRANSLATION ? "-" : path_names[path], figures.kiln, figures.peer,
           row->kind == PEAK_MEMORY ? "MiB" : "ms", anew, ratio);
    if (row->target > 0 && !quick)
        printf(" %7.2f  %s", row->target, ratio <= row->target && figures.made_anew <= 0 ? "met" : "MISSED");
    putchar('\n');
}

static void print_heading(void) {
    PeerDevice device = peer_open_device();
    printf("%s, %ld cores; the default path %s\n\n", device.properties.deviceName, sysconf(_SC_NPROCESSORS_ONLN),
           device.can_import ? "imports host memory" : "copies");
    printf("%-12s %-5s %-8s %10s %10s %-4s %5s %6s %7s\n", "row", "size", "memory", "Kiln", "peer", "", "anew", "ratio",
           "target");
}

/* A process for each row gives it its own KILN_MEMORY and its own peak of memory. A null row is the heading. */
static bool print_in_child(const Row *row, MemoryPath path, bool quick) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        if (row)
            print_row(row, path, quick);
        else
            print_heading();
        fflush(stdout);
        _exit(0);
    }
    int status = 1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

/* A word picks the path of that name, or the rows whose names begin with it. */
static bool choose(Choice *choice, const char *word) {
    bool known = strcmp(word, "--quick") == 0;
    choice->quick |= known;
    for (int p = 0; p < PATH_COUNT; p++)
        if (strcmp(word, path_names[p]) == 0)
            known = choice->paths[p] = true;
    for (int r = 0; r < ROW_COUNT; r++)
        if (strncmp(rows[r].name, word, strlen(word)) == 0)
            known = choice->rows[r] = true;
    return known;
}

static void choose_all_if_none(bool *chosen, int count) {
    if (!memchr(chosen, true, (size_t)count))
        memset(chosen, true, (size_t)count);
}

static _Noreturn void print_usage(int status) {
    FILE *stream = status ? stderr : stdout;
    fputs("usage: kiln-bench [--quick] [default|copy|kept]... [ROW]...\n"
          "--quick only checks the results, at small sizes. A row is named by any beginning of:\n",
          stream);
    for (int r = 0; r < ROW_COUNT; r++)
        fprintf(stream, "  %s\n", rows[r].name);
    exit(status);
}

int main(int argc, char **argv) {
    Choice choice = {0};
    for (int i = 1; i < argc; i++)
        if (!choose(&choice, argv[i]))
            print_usage(strcmp(argv[i], "--help") == 0 ? 0 : 2);
    choose_all_if_none(choice.rows, ROW_COUNT);
    choose_all_if_none(choice.paths, PATH_COUNT);

    if (!print_in_child(NULL, PATH_DEFAULT, choice.quick))
        return 1;
    int failures = 0;
    for (int r = 0; r < ROW_COUNT; r++)
        for (MemoryPath path = PATH_DEFAULT; path <= PATH_KEPT; path++) {
            if (!choice.rows[r] || !choice.paths[path] || !is_measured(&rows[r], path))
                continue;
            if (!print_in_child(&rows[r], path, choice.quick)) {
                printf("%-18s %-8s FAILED\n", rows[r].name, path_names[path]);
                failures++;
            }
        }
    return failures > 0;
}
