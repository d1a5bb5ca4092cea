/* A workload: one piece of work, both as a Kiln call and as passes of hand-written shaders over the same arrays. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_ARRAYS = 4, MOST_PASSES = 3, GROUP_SIZE = 256 };

typedef enum { INPUT, OUTPUT, PEER_SCRATCH } Role;

/* Every element has 32 bits. */
typedef struct {
    Role role;
    int count;
    void (*fill)(void *data, int count); /* inputs only */
    double tolerance;                    /* outputs only; if it is not 0, they are floats */
} Array;

typedef struct {
    const uint32_t *words;
    size_t bytes;
} Shader;

extern const Shader add_shader, fft_stage_shader, histogram_shader, math_shader, matmul_shader, scan_shader, sum_shader;

typedef struct {
    const Shader *shader;
    uint32_t groups[2];    /* along x and y */
    uint32_t pushed[2];    /* push constants */
    uint32_t constants[2]; /* specialisation constants */
} Pass;

typedef struct {
    int n;
    void (*call)(int n, void *const *arrays);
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
void fill_shuffled(void *data, int count);
/* Floats from -2 to 2 with no fraction, so that sums and products are exact in any order. */
void fill_whole_floats(void *data, int count);
/* Floats from 0.1 to 6.1. */
void fill_floats(void *data, int count);

/* Each describes its work at a size of 2^bits. */
Workload vector_add_workload(int bits);
Workload fft_stage_workload(int bits);
Workload matmul_workload(int bits);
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
