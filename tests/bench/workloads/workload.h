/* A workload: one piece of work, both as a Kiln call and as passes of hand-written shaders over the same arrays. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "kernels/calls.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_ARRAYS = 5, MOST_PASSES = 32, GROUP_SIZE = 256 };

typedef enum { INPUT, OUTPUT, SCRATCH } Role;

/* Every element has 32 bits. */
typedef struct {
    Role role;
    int count;
    void (*fill)(void *data, int count, unsigned seed); /* inputs only */
    /* Outputs only. With a tolerance they are floats, and it counts times the greater of the value and `unit` or 1. */
    double tolerance, unit;
    double outliers;  /* the share of the elements that may differ all the same */
    bool is_returned; /* the value of the function, which its caller stores */
} Array;

typedef struct {
    const uint32_t *words;
    size_t bytes;
} Shader;

// clang-format off
#define SHADERS(X) \
    X(add) X(convolution) X(dot) X(fft) X(fft_stage) X(grid_dot) X(grid_matmul) X(histogram) X(jacobi) X(julia) \
    X(map) X(math) X(matmul) X(matmul_blocked) X(matvec) X(nbody) X(scan) X(softmax) X(spmv) X(sum)
// clang-format on
#define DECLARE_SHADER(name) extern const Shader name##_shader;
SHADERS(DECLARE_SHADER)

typedef struct {
    const Shader *shader;
    uint32_t groups[2];    /* along x and y */
    uint32_t pushed[2];    /* push constants */
    uint32_t constants[2]; /* specialisation constants */
    const char *bindings;  /* the array of each binding, as a digit; if null, array k is binding k */
} Pass;

typedef struct {
    Kernel kernel;
    int n;
    Call *call;
    Call *reference; /* if `call` cannot run on `serial` */
    Array arrays[MOST_ARRAYS];
    Pass passes[MOST_PASSES];
} Workload;

static inline int array_count(const Workload *workload) {
    int count = 0;
    while (count < MOST_ARRAYS && workload->arrays[count].count)
        count++;
    return count;
}

static inline size_t array_bytes(const Array *array) { return (size_t)array->count * sizeof(uint32_t); }

static inline uint32_t groups_for(int n, int per_group) { return (uint32_t)((n + per_group - 1) / per_group); }

/* The numbers below `count`, a power of two, in a scattered order. */
void fill_shuffled(void *data, int count, unsigned seed);
/* Floats from -2 to 2 with no fraction, so that sums and products are exact in any order. */
void fill_whole_floats(void *data, int count, unsigned seed);
/* Floats from 0.1 to 6.1. */
void fill_floats(void *data, int count, unsigned seed);
/* A sparse matrix whose rows have 4 to 28 elements, within 4,096 columns of the diagonal. */
void fill_row_starts(void *data, int count, unsigned seed);
void fill_columns(void *data, int count, unsigned seed);
/* The complex factors for an FFT of `count` points. */
void fill_twiddles(void *data, int count, unsigned seed);

/* Each describes its work at a size of 2^bits. For a square, that is its side. */
Workload vector_add_workload(int bits);
Workload map_workload(int bits);
Workload dot_workload(int bits);
Workload matvec_workload(int bits);
Workload matmul_workload(int bits);
Workload julia_workload(int bits);
Workload nbody_workload(int bits);
Workload convolution_workload(int bits);
Workload jacobi_workload(int bits);
Workload softmax_workload(int bits);
Workload spmv_workload(int bits);
Workload fft_workload(int bits);

Workload grid_matmul_workload(int bits);
Workload grid_dot_workload(int bits);

Workload fft_stage_workload(int bits);
Workload naive_matmul_workload(int bits); /* the shader too is the triple loop */
Workload sum_workload(int bits);
Workload scan_workload(int bits);
Workload filter_workload(int bits);
Workload histogram_workload(int bits);

/* As shaders/math.comp numbers them. */
typedef enum { MATH_SINF, MATH_EXPF, MATH_LOGF } MathFunction;
enum { MATH_DENSE_TERMS = 16 };

/* `terms` is 1 or MATH_DENSE_TERMS: how often each element evaluates the function. */
Workload exact_math_workload(int bits, MathFunction function, int terms);
Workload fast_math_workload(int bits, MathFunction function, int terms);

#endif
