// Launches the CUDA kernels on the first card. Only they are timed: the arrays are on it already.
extern "C" {
#include "peer.h"
}

#include "cuda_kernels.cuh"

#include <cstdio>
#include <cstdlib>

// An array on the card, as whatever pointer a kernel takes.
struct Buffer {
    void *address;
    template <typename Element> operator Element *() const { return static_cast<Element *>(address); }
};

static const Workload *work;
static void *const *host;
static Buffer on_card[MOST_ARRAYS];

static void check(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "error: CUDA: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

static Readiness prepare(const Workload *workload, void *const *arrays) {
    int cards = 0;
    if (cudaGetDeviceCount(&cards) != cudaSuccess || cards == 0)
        return LACKS_DEVICE;
    work = workload;
    host = arrays;
    for (int k = 0; k < array_count(work); k++) {
        check(cudaMalloc(&on_card[k].address, array_bytes(&work->arrays[k])));
        check(cudaMemcpy(on_card[k].address, host[k], array_bytes(&work->arrays[k]), cudaMemcpyHostToDevice));
    }
    return work->kernel >= VECTOR_ADD && work->kernel <= FFT ? READY : LACKS_KERNEL;
}

// Passes take their arrays in the order that the shaders do.
static Buffer bound(int pass, int binding) { return on_card[work->passes[pass].bindings[binding] - '0']; }

static void run_dot(int n) {
    check(cudaMemsetAsync(on_card[2].address, 0, sizeof(float)));
    dot<<<groups_for(n, 16 * THREADS), THREADS>>>(n, on_card[0], on_card[1], on_card[2]);
}

static void run_jacobi(int n) {
    for (int step = 0; step < JACOBI_STEPS; step++)
        jacobi<<<dim3(n / SIDE, n / SIDE), dim3(SIDE, SIDE)>>>(n, bound(step, 0), bound(step, 1));
}

static void run_fft(int n) {
    for (int stage = 0; 1 << stage < n; stage++)
        fft_stage<<<n / 2 / THREADS, THREADS>>>(1 << stage, bound(stage, 0), bound(stage, 1), bound(stage, 2));
}

static void run() {
    const Buffer *a = on_card;
    int n = work->n, blocks = groups_for(n, THREADS);
    dim3 tiles(n / SIDE, n / SIDE), tile(SIDE, SIDE);
    switch (work->kernel) {
    case VECTOR_ADD: vector_add<<<blocks, THREADS>>>(n, a[0], a[1], a[2]); break;
    case MAP: map<<<blocks, THREADS>>>(n, a[0], a[1]); break;
    case DOT: run_dot(n); break;
    case MATVEC: matvec<<<n, THREADS>>>(n, a[0], a[1], a[2]); break;
    case MATMUL: matmul<<<dim3(n / 64, n / 64), tile>>>(n, a[0], a[1], a[2]); break;
    case JULIA: julia<<<tiles, tile>>>(n, a[0]); break;
    case NBODY: nbody<<<blocks, THREADS>>>(n, a[0], a[1]); break;
    case CONVOLUTION: convolution<<<tiles, tile>>>(n, a[0], a[1], a[2]); break;
    case JACOBI: run_jacobi(n); break;
    case SOFTMAX: softmax<<<n, THREADS>>>(n, a[0], a[1]); break;
    case SPMV: spmv<<<8 * blocks, THREADS>>>(a[0], a[1], a[2], a[3], a[4]); break;
    case FFT: run_fft(n); break;
    default: break;
    }
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

static void finish() {
    for (int k = 0; k < array_count(work); k++)
        if (work->arrays[k].role == OUTPUT)
            check(cudaMemcpy(host[k], on_card[k].address, array_bytes(&work->arrays[k]), cudaMemcpyDeviceToHost));
}

static const char *describe() {
    static cudaDeviceProp properties;
    check(cudaGetDeviceProperties(&properties, 0));
    return properties.name;
}

extern "C" const Peer peer = {prepare, run, finish, describe};
