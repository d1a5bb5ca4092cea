/* Work with one thread for each result: vector add, one stage of an FFT, and a naive matrix product. */
#include "workload.h"

#include <kiln.h>

enum { FFT_STRIDE = 64, MATMUL_TILE = 16 };

typedef struct {
    float re, im;
} Complex;

KILN_COMPUTE static void vector_add(int n, const int *a, const int *b, int *sum) {
    for (int i = 0; i < n; i++)
        sum[i] = a[i] + b[i];
}

KILN_COMPUTE static void fft_stage(int n, int stride, const Complex *twiddles, const Complex *from, Complex *to) {
    int half = n / 2, blocks = half / stride;
    for (int block = 0; block < blocks; block++)
        for (int k = 0; k < stride; k++) {
            Complex a = from[block * stride + k], b = from[block * stride + k + half], w = twiddles[block];
            Complex d = {a.re - b.re, a.im - b.im};
            to[2 * block * stride + k] = (Complex){a.re + b.re, a.im + b.im};
            to[2 * block * stride + k + stride] = (Complex){d.re * w.re - d.im * w.im, d.re * w.im + d.im * w.re};
        }
}

KILN_COMPUTE static void matmul(int n, const float *a, const float *b, float *c) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

static void call_vector_add(int n, void *const *arrays) { vector_add(n, arrays[0], arrays[1], arrays[2]); }
static void call_fft_stage(int n, void *const *arrays) { fft_stage(n, FFT_STRIDE, arrays[0], arrays[1], arrays[2]); }
static void call_matmul(int n, void *const *arrays) { matmul(n, arrays[0], arrays[1], arrays[2]); }

Workload vector_add_workload(int bits) {
    int n = 1 << bits;
    return (Workload){
        .n = n,
        .call = call_vector_add,
        .arrays = {{INPUT, n, .fill = fill_shuffled}, {INPUT, n, .fill = fill_shuffled}, {OUTPUT, .count = n}},
        .passes = {{&add_shader, .groups = {groups_for(n, GROUP_SIZE)}, .pushed = {(uint32_t)n}}},
    };
}

Workload fft_stage_workload(int bits) {
    int n = 1 << bits;
    return (Workload){
        .n = n,
        .call = call_fft_stage,
        .arrays = {{INPUT, n / FFT_STRIDE, .fill = fill_floats},
                   {INPUT, 2 * n, .fill = fill_floats},
                   {OUTPUT, 2 * n, .tolerance = 1e-5}},
        .passes = {{&fft_stage_shader, .groups = {groups_for(n / 2, GROUP_SIZE)},
                    .pushed = {(uint32_t)n / 2, FFT_STRIDE}}},
    };
}

Workload matmul_workload(int bits) {
    int n = 1 << bits;
    uint32_t tiles = groups_for(n, MATMUL_TILE);
    return (Workload){
        .n = n,
        .call = call_matmul,
        .arrays = {{INPUT, n * n, .fill = fill_whole_floats},
                   {INPUT, n * n, .fill = fill_floats},
                   {OUTPUT, n * n, .tolerance = 1e-3}},
        .passes = {{&matmul_shader, .groups = {tiles, tiles}, .pushed = {(uint32_t)n}}},
    };
}
