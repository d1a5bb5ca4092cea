/* One way to call every kernel: with its size and its workload's arrays. */
#ifndef BENCH_CALLS_H
#define BENCH_CALLS_H

typedef enum {
    NO_KERNEL, /* a workload that only the GLSL peer has */
    VECTOR_ADD,
    MAP,
    DOT,
    MATVEC,
    MATMUL,
    JULIA,
    NBODY,
    CONVOLUTION,
    JACOBI,
    SOFTMAX,
    SPMV,
    FFT,
    GRID_MATMUL,
    GRID_DOT,
    KERNEL_COUNT
} Kernel;

enum { JULIA_LIMIT = 256, CONVOLUTION_RADIUS = 3, JACOBI_STEPS = 16, SPMV_MEAN_ROW = 16 };
enum { GRID_TILE = 16, GRID_DOT_GROUPS = 256, GRID_DOT_THREADS = 256 };

typedef void Call(int n, void *const *arrays);

/* Null for the grid kernels, which have no plain build. */
extern Call *const kernel_calls[KERNEL_COUNT];

#endif
