/* One stage of an FFT, with one thread for each butterfly. */
#include "workload.h"

#include <kiln.h>

enum { FFT_STRIDE = 64 };

typedef struct {
    float re, im;
} Complex;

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

static void call_fft_stage(int n, void *const *arrays) { fft_stage(n, FFT_STRIDE, arrays[0], arrays[1], arrays[2]); }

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
