// A whole radix-2 FFT in one function: the spectrum stays on the device from the first nest to the last.
// parallel: fft 4096
// up: 94208
// down: 42598
#include <kiln.h>
#include <math.h>
#include <stdio.h>

typedef struct {
    float re, im;
} pair;

static int reversed(int i, int bits) {
    int r = 0;
    for (int b = 0; b < bits; b++)
        r = r << 1 | (i >> b & 1);
    return r;
}

KILN_COMPUTE void fft(int n, int bits, const pair in[n], const pair *twiddle, pair *out) {
    for (int i = 0; i < n; i++)
        out[i] = in[reversed(i, bits)];
    for (int half = 1; half < n; half *= 2) {
        int step = n / (2 * half);
        for (int start = 0; start < n; start += 2 * half)
            for (int k = 0; k < half; k++) {
                pair w = twiddle[k * step], a = out[start + k], b = out[start + k + half];
                pair t = {w.re * b.re - w.im * b.im, w.re * b.im + w.im * b.re};
                out[start + k] = (pair){a.re + t.re, a.im + t.im};
                out[start + k + half] = (pair){a.re - t.re, a.im - t.im};
            }
    }
    float scale = 1 / sqrtf((float)n);
    for (int i = 0; i < n; i++) {
        out[i].re *= scale;
        out[i].im *= scale;
    }
}

int main(void) {
    enum { BITS = 12, N = 1 << BITS };
    static pair in[N], twiddle[N / 2], out[N];
    static double c[N], s[N];
    unsigned seed = 1;
    for (int i = 0; i < N; i++) {
        c[i] = cos(-2 * M_PI * i / N);
        s[i] = sin(-2 * M_PI * i / N);
        seed = seed * 1664525 + 1013904223;
        in[i] = (pair){(float)(seed >> 24) / 128 - 1, (float)(seed >> 16 & 255) / 128 - 1};
    }
    for (int i = 0; i < N / 2; i++)
        twiddle[i] = (pair){(float)c[i], (float)s[i]};
    fft(N, BITS, in, twiddle, out);
    int wrong = 0;
    for (int k = 0; k < N; k++) {
        double re = 0, im = 0;
        for (int i = 0; i < N; i++) {
            re += in[i].re * c[i * k % N] - in[i].im * s[i * k % N];
            im += in[i].re * s[i * k % N] + in[i].im * c[i * k % N];
        }
        wrong += !(hypot(out[k].re - re / sqrt(N), out[k].im - im / sqrt(N)) < 2e-5);
    }
    printf("%d bins differ from the direct transform\n", wrong);
    for (int k = 0; k < N; k += 819)
        printf("%f %f\n", out[k].re, out[k].im);
}
