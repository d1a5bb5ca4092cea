/* The strongest frequencies of a sound, by a radix-2 FFT.
 *
 * The window, every stage and the magnitudes are nests of one compute function. So the samples go to the device once,
 * the two work arrays never leave it, and only the magnitudes come back. */
#include "support/common.h"
#include "support/table.h"
#include "support/wav.h"

#include <errno.h>
#include <kiln.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_BITS = 12, MOST_BITS = 23, DEFAULT_BITS = 20, PEAKS = 5, TONES = 3 };

typedef struct {
    float re, im;
} Complex;

typedef struct {
    double hertz, amplitude;
} Tone;

static const Tone made_tones[TONES] = {{440, 0.5}, {1234.5, 0.25}, {9000, 0.125}};

static Complex plus(Complex a, Complex b) { return (Complex){a.re + b.re, a.im + b.im}; }
static Complex minus(Complex a, Complex b) { return (Complex){a.re - b.re, a.im - b.im}; }
static Complex times(Complex a, Complex b) { return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }

static float hann_window(int i, int count) { return 0.5f - 0.5f * cosf(2 * (float)M_PI * (float)i / (float)count); }

/* The amplitudes at the n / 2 frequencies of `count` samples that are padded with zeros to n. False if memory is short.
 *
 * This is Stockham's form: each stage writes to the other array, which needs no bit reversal. */
KILN_COMPUTE static bool spectrum(int n, int count, const float *samples, const Complex *twiddles, float *amplitudes) {
    Complex *from = calloc((size_t)n, sizeof *from);
    Complex *to = calloc((size_t)n, sizeof *to);
    if (!from || !to) {
        free(from);
        free(to);
        return false;
    }

    for (int i = 0; i < n; i++)
        from[i] = (Complex){i < count ? samples[i] * hann_window(i, count) : 0, 0};

    int half = n / 2;
    for (int stride = 1; stride < n; stride *= 2) {
        int blocks = half / stride;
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

    float scale = 4.0f / (float)count; /* half of a tone lies at the negative frequency, and the window halves it */
    for (int k = 0; k < half; k++)
        amplitudes[k] = scale * sqrtf(from[k].re * from[k].re + from[k].im * from[k].im);

    free(from);
    free(to);
    return true;
}

static Complex *make_twiddles(int n) {
    Complex *twiddles = allocate((size_t)n / 2, sizeof *twiddles);
    for (int k = 0; k < n / 2; k++)
        twiddles[k] = (Complex){(float)cos(2 * M_PI * k / n), (float)-sin(2 * M_PI * k / n)};
    return twiddles;
}

static Sound make_sound(int count) {
    Sound sound = {allocate((size_t)count, sizeof(float)), count, 48000};
    unsigned seed = 1;
    for (int i = 0; i < count; i++) {
        double value = 0.1 * (random_fraction(&seed) - 0.5);
        for (int t = 0; t < TONES; t++)
            value += made_tones[t].amplitude * sin(2 * M_PI * made_tones[t].hertz * i / sound.rate);
        sound.samples[i] = (float)value;
    }
    return sound;
}

static Sound read_sound(const char *path, int most) {
    FILE *file = fopen(path, "rb");
    if (!file)
        fail("cannot open %s: %s", path, strerror(errno));
    Sound sound;
    const char *problem = wav_read(file, most, &sound);
    fclose(file);
    if (problem)
        fail("cannot use %s: %s", path, problem);
    return sound;
}

/* A tone seldom falls on a bin. A parabola through the logarithms of three bins finds its top. */
static Tone refine_peak(const float *around, double bin, double hertz_per_bin) {
    double left = log(around[-1] + 1e-30), top = log(around[0] + 1e-30), right = log(around[1] + 1e-30);
    double bend = left - 2 * top + right;
    double offset = bend < 0 ? 0.5 * (left - right) / bend : 0;
    return (Tone){(bin + offset) * hertz_per_bin, exp(top - 0.25 * (left - right) * offset)};
}

/* Fills `peaks` with the strongest local maxima, the strongest first. */
static void find_peaks(int bins, const float *amplitudes, double hertz_per_bin, Tone peaks[PEAKS]) {
    for (int k = 1; k < bins - 1; k++) {
        if (amplitudes[k] <= amplitudes[k - 1] || amplitudes[k] < amplitudes[k + 1])
            continue;
        Tone peak = refine_peak(&amplitudes[k], k, hertz_per_bin);
        for (int p = 0; p < PEAKS; p++)
            if (peak.amplitude > peaks[p].amplitude) {
                Tone weaker = peaks[p];
                peaks[p] = peak;
                peak = weaker;
            }
    }
}

static void check_made_tones(const Tone peaks[PEAKS], double hertz_per_bin) {
    for (int t = 0; t < TONES; t++)
        if (fabs(peaks[t].hertz - made_tones[t].hertz) > hertz_per_bin ||
            fabs(peaks[t].amplitude / made_tones[t].amplitude - 1) > 0.1)
            fail("the tone of %g Hz that was put in has not been found", made_tones[t].hertz);
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 2, "[FILE.wav] [BITS]    (a transform of 2^BITS points)");
    const char *path = NULL;
    int bits = 0;
    for (int i = 1; i < argc; i++) {
        if (path || argv[i][strspn(argv[i], "0123456789")] == '\0')
            bits = parse_number(argv[i], "BITS", LEAST_BITS, MOST_BITS);
        else
            path = argv[i];
    }
    Sound sound =
        path ? read_sound(path, 1 << (bits ? bits : MOST_BITS)) : make_sound(1 << (bits ? bits : DEFAULT_BITS));
    int n = 1 << (bits ? bits : LEAST_BITS);
    while (n < sound.count)
        n *= 2;
    Complex *twiddles = make_twiddles(n);
    float *amplitudes = allocate((size_t)n / 2, sizeof *amplitudes);

    printf("An FFT of %d points: %.2f s of %s at %.0f Hz\n\n", n, sound.count / sound.rate,
           path ? path : "three tones and noise", sound.rate);
    Table table = {.outputs = {{.data = amplitudes, .count = (size_t)n / 2, .type = FLOATS, .tolerance = 1e-5}}};
    while (table_next_row(&table)) {
        if (!spectrum(n, sound.count, sound.samples, twiddles, amplitudes))
            fail("out of memory");
        table_add_call(&table);
    }

    Tone peaks[PEAKS] = {{0, 0}};
    find_peaks(n / 2, amplitudes, sound.rate / n, peaks);
    printf("\n%s\n", peaks[0].amplitude > 0 ? "The strongest frequencies:" : "There is no tone in it.");
    for (int p = 0; p < PEAKS && peaks[p].amplitude > 0; p++)
        printf("%10.1f Hz  amplitude %.4f\n", peaks[p].hertz, peaks[p].amplitude);
    if (!path)
        check_made_tones(peaks, sound.rate / n);

    free(sound.samples);
    free(twiddles);
    free(amplitudes);
    return table.failed;
}
