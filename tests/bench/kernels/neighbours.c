/* Kernels whose results each mix several elements of an array: two stencils and the FFT. */
#include "kernels.h"

KILN_COMPUTE void convolution(int width, int height, int radius, const float *weights, const float *in, float *out) {
    int side = 2 * radius + 1;
    OMP(parallel for)
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float sum = 0;
            for (int dy = -radius; dy <= radius; dy++)
                for (int dx = -radius; dx <= radius; dx++)
                    if (y + dy >= 0 && y + dy < height && x + dx >= 0 && x + dx < width)
                        sum += weights[(dy + radius) * side + dx + radius] * in[(y + dy) * width + x + dx];
            out[y * width + x] = sum;
        }
}

KILN_COMPUTE void jacobi(int n, int steps, const float *initial, float *grid, float *next) {
    OMP(parallel for)
    for (int i = 0; i < n * n; i++)
        grid[i] = next[i] = initial[i];
    for (int step = 0; step < steps; step++) {
        OMP(parallel for)
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++)
                next[y * n + x] =
                    0.25f * (grid[(y - 1) * n + x] + grid[(y + 1) * n + x] + grid[y * n + x - 1] + grid[y * n + x + 1]);
        float *swap = grid;
        grid = next;
        next = swap;
    }
}

static Complex plus(Complex a, Complex b) { return (Complex){a.re + b.re, a.im + b.im}; }
static Complex minus(Complex a, Complex b) { return (Complex){a.re - b.re, a.im - b.im}; }
static Complex times(Complex a, Complex b) { return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }

/* The radix-2 stages of samples/fft.c. They start in the array from which they will end in `output`. */
KILN_COMPUTE void fft(int n, const Complex *twiddles, const Complex *input, Complex *output, Complex *work) {
    int stages = __builtin_ctz((unsigned)n);
    Complex *from = stages % 2 ? work : output;
    Complex *to = stages % 2 ? output : work;
    OMP(parallel for)
    for (int i = 0; i < n; i++)
        from[i] = input[i];

    int half = n / 2;
    for (int stride = 1; stride < n; stride *= 2) {
        int blocks = half / stride;
        OMP(parallel for)
        for (int block = 0; block < blocks; block++)
            for (int k = 0; k < stride; k++) {
                Complex a = from[block * stride + k];
                Complex b = from[block * stride + k + half];
                to[2 * block * stride + k] = plus(a, b);
                to[2 * block * stride + k + stride] = times(minus(a, b), twiddles[block * stride]);
            }
        Complex *swap = from;
        from = to;
        to = swap;
    }
}
