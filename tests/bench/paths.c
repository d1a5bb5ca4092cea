/* The table `paths`: Kiln beside hand-written Vulkan that does the same arithmetic, on each way that data can take. */
#include "measure.h"
#include "tables.h"
#include "vulkan/device.h"

#include <stdio.h>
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
    {"matmul", WORK, 9, 1.15, .describe = naive_matmul_workload},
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
    int most = row->describe == naive_matmul_workload ? QUICK_MATMUL_BITS : QUICK_BITS;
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
    printf("| %-12s | %-5s | %-7s | %9.3f | %9.3f | %-4s | %4s | %5.2f |", row->name, size,
           row->kind == TRANSLATION ? "-" : path_names[path], figures.kiln, figures.peer,
           row->kind == PEAK_MEMORY ? "MiB" : "ms", anew, ratio);
    if (row->target > 0 && !quick)
        printf(" %.2f, %s", row->target, verdict(ratio <= row->target && figures.made_anew <= 0));
    puts(" |");
}

static void print_heading(void) {
    PeerDevice device = peer_open_device();
    printf("\n## paths\n\n%s; the default path %s.\n\n", device.properties.deviceName,
           device.can_import ? "imports host memory" : "copies");
    puts("| Row          | Size  | Memory  |      Kiln |      GLSL | Unit | Anew | Ratio | Target |\n"
         "|---|---|---|--:|--:|---|--:|--:|---|");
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

static void offer(void) {
    for (int r = 0; r < ROW_COUNT; r++)
        offer_word(ROW_WORD, rows[r].name);
    for (int p = 0; p < PATH_COUNT; p++)
        offer_word(PATH_WORD, path_names[p]);
    offer_word(PEER_WORD, "glsl");
}

static bool is_wanted(const Row *row, MemoryPath path) {
    return is_chosen(PEER_WORD, "glsl") && is_chosen(ROW_WORD, row->name) && is_chosen(PATH_WORD, path_names[path]) &&
           is_measured(row, path) && (row->kind != TRANSLATION || can_translate());
}

static bool run(void) {
    bool quick = options.effort == QUICK, has_heading = false, is_right = true;
    for (int r = 0; r < ROW_COUNT; r++)
        for (MemoryPath path = PATH_DEFAULT; path <= PATH_KEPT; path++) {
            if (!is_wanted(&rows[r], path))
                continue;
            if (!has_heading && !print_in_child(NULL, PATH_DEFAULT, quick))
                return false;
            has_heading = true;
            if (!print_in_child(&rows[r], path, quick)) {
                printf("| %-12s | | %-7s | FAILED |\n", rows[r].name, path_names[path]);
                is_right = false;
            }
        }
    return is_right;
}

const Table paths_table = {"paths", offer, run};
