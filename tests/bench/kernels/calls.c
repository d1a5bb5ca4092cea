/* Hands each kernel its arrays. Every build of the kernels has its own copy of this. */
#include "calls.h"
#include "kernels.h"

static void call_vector_add(int n, void *const *a) { vector_add(n, a[0], a[1], a[2]); }
static void call_map(int n, void *const *a) { transcendental_map(n, a[0], a[1]); }
static void call_matvec(int n, void *const *a) { matvec(n, n, a[0], a[1], a[2]); }
static void call_matmul(int n, void *const *a) { matmul(n, a[0], a[1], a[2]); }
static void call_julia(int n, void *const *a) { julia(n, n, JULIA_LIMIT, a[0]); }
static void call_nbody(int n, void *const *a) { nbody(n, a[0], a[1]); }
static void call_convolution(int n, void *const *a) { convolution(n, n, CONVOLUTION_RADIUS, a[0], a[1], a[2]); }
static void call_jacobi(int n, void *const *a) { jacobi(n, JACOBI_STEPS, a[0], a[1], a[2]); }
static void call_softmax(int n, void *const *a) { softmax(n, n, a[0], a[1]); }
static void call_spmv(int n, void *const *a) { sparse_matvec(n, a[0], a[1], a[2], a[3], a[4]); }
static void call_fft(int n, void *const *a) { fft(n, a[0], a[1], a[2], a[3]); }
static void call_dot(int n, void *const *a) { *(float *)a[2] = dot_product(n, a[0], a[1]); }

Call *const kernel_calls[KERNEL_COUNT] = {
    [VECTOR_ADD] = call_vector_add, [MAP] = call_map,         [DOT] = call_dot,     [MATVEC] = call_matvec,
    [MATMUL] = call_matmul,         [JULIA] = call_julia,     [NBODY] = call_nbody, [CONVOLUTION] = call_convolution,
    [JACOBI] = call_jacobi,         [SOFTMAX] = call_softmax, [SPMV] = call_spmv,   [FFT] = call_fft,
};
