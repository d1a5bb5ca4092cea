// A radix-2 Stockham FFT of 2^14 points: one compute function for a stage, called from a host loop.
// parallel: fft_stage 16384
// tolerance: 1e-4
#include <kiln.h>
#include <math.h>
#include <stdio.h>

enum { N = 1 << 14 };
typedef struct {
    float re, im;
} Complex;

static Complex plus(Complex a, Complex b) { return (Complex){a.re + b.re, a.im + b.im}; }
static Complex times(Complex a, Complex b) { return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
static Complex unit(float angle) { return (Complex){cosf(angle), sinf(angle)}; }

/* Joins transforms of length span into transforms of twice that length. */
KILN_COMPUTE void fft_stage(int n, int span, const Complex from[n], Complex to[n]) {
    for (int i = 0; i < n; i++) {
        int j = i / (2 * span) * span + i % span;
        Complex twiddle = unit(-3.14159265f * (float)(i % (2 * span)) / (float)span);
        to[i] = plus(from[j], times(twiddle, from[j + n / 2]));
    }
}

/* Returns whichever of the two arrays holds the result. */
static Complex *fft(Complex *data, Complex *spare) {
    for (int span = 1; span < N; span *= 2) {
        fft_stage(N, span, data, spare);
        Complex *written = spare;
        spare = data;
        data = written;
    }
    return data;
}

int main(void) {
    static Complex wave[N], a[N], b[N];
    unsigned seed = 1;
    for (int i = 0; i < N; i++) {
        seed = seed * 1664525 + 1013904223;
        a[i] = wave[i] = (Complex){(float)(seed >> 24) / 128 - 1, (float)(seed >> 16 & 255) / 128 - 1};
    }
    Complex *spectrum = fft(a, b);
    const int bins[] = {0, 1, 37, 4096, 8191, 8192, 12345, N - 1};
    for (int k = 0; k < 8; k++) {
        double re = 0, im = 0;
        for (int i = 0; i < N; i++) {
            double angle = -2 * M_PI * (i * bins[k] % N) / N;
            re += wave[i].re * cos(angle) - wave[i].im * sin(angle);
            im += wave[i].re * sin(angle) + wave[i].im * cos(angle);
        }
        Complex got = spectrum[bins[k]];
        printf("bin %d: %f %f %s\n", bins[k], got.re / sqrt(N), got.im / sqrt(N),
               hypot(got.re - re, got.im - im) < 0.01 ? "agrees" : "differs");
    }

    /* Transforming twice gives the wave back, reversed and N times as large. */
    Complex *twice = fft(spectrum, spectrum == a ? b : a);
    int wrong = 0;
    for (int i = 0; i < N; i++) {
        Complex got = twice[(N - i) % N];
        wrong += !(hypot(got.re / N - wave[i].re, got.im / N - wave[i].im) < 1e-4);
    }
    printf("%d wrong after the round trip\n", wrong);
}
