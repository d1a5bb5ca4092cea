/* The twelve kernels, as people write them in plain C. Nothing in them is tuned for Kiln.
 *
 * The same files are built through Kiln at -O2, as plain C at -O2, and with OpenMP at -O3 -march=native. The ISPC peer
 * exports the same functions. */
#ifndef BENCH_KERNELS_H
#define BENCH_KERNELS_H

#include <kiln.h>

/* Kiln would take a pragma as a promise, and has to find the parallel loops by itself. */
#ifdef BENCH_WITH_OPENMP
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define OMP(...) PRAGMA(omp __VA_ARGS__)
#else
#define OMP(...)
#endif

typedef struct {
    float re, im;
} Complex;

typedef struct {
    float x, y, z, mass;
} Body;

typedef struct {
    float x, y, z;
} Vector;

KILN_COMPUTE void vector_add(int n, const float *a, const float *b, float *sum);
KILN_COMPUTE void transcendental_map(int n, const float *x, float *y);
KILN_COMPUTE float dot_product(int n, const float *a, const float *b);
KILN_COMPUTE void matvec(int rows, int columns, const float *a, const float *x, float *y);
KILN_COMPUTE void sparse_matvec(int rows, const int *starts, const int *columns, const float *values, const float *x,
                                float *y);

KILN_COMPUTE void matmul(int n, const float *a, const float *b, float *c);
KILN_COMPUTE void julia(int width, int height, int limit, int *counts);
KILN_COMPUTE void nbody(int n, const Body *bodies, Vector *accelerations);
KILN_COMPUTE void softmax(int rows, int columns, const float *x, float *y);

/* Pixels outside the image count as 0. */
KILN_COMPUTE void convolution(int width, int height, int radius, const float *weights, const float *in, float *out);
/* `steps` is even. */
KILN_COMPUTE void jacobi(int n, int steps, const float *initial, float *grid, float *next);
KILN_COMPUTE void fft(int n, const Complex *twiddles, const Complex *input, Complex *output, Complex *work);

#endif
