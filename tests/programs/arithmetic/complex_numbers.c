// C99 complex numbers of both precisions: operators, mixed operands, conversions and complex.h.
// parallel: respond 2001
// tolerance: 1e-4
#include <complex.h>
#include <kiln.h>
#include <math.h>
#include <stdio.h>

enum { N = 2001 };

static float complex square_plus(float complex z, float complex c) { return z * z + c; }

KILN_COMPUTE void respond(int n, float complex pole, const float complex *z, float complex *exact, float complex *wave,
                          double complex *ratio) {
    for (int i = 0; i < n; i++) {
        float complex w = square_plus(z[i], pole);
        w *= conjf(z[i]);
        w -= 3 * I * crealf(z[i]) + cimagf(pole);
        exact[i] = z[i] == pole ? -w : w + i;
        wave[i] = cexpf(z[i] / 8) * cabsf(z[i]) / (z[i] + 0.5f) + cargf(z[i] + 0.25f * I);
        ratio[i] = (ratio[i] + z[i]) / (conj(ratio[i]) - 2.0 * I);
    }
}

int main(void) {
    static float complex z[N], exact[N], wave[N];
    static double complex before[N], ratio[N];
    for (int i = 0; i < N; i++) {
        z[i] = (i % 23 - 11) + (i % 17 - 8) * I;
        ratio[i] = before[i] = (i + 1) / 7.0 + (i % 31) / 3.0 * I;
    }
    respond(N, 2 - 5 * I, z, exact, wave, ratio);
    unsigned hash = 0;
    int wrong_floats = 0, wrong_doubles = 0;
    for (int i = 0; i < N; i++) {
        double complex x = z[i], want = cexp(x / 8) * cabs(x) / (x + 0.5) + carg(x + 0.25 * I);
        hash = (hash * 31 + (int)crealf(exact[i])) * 31 + (int)cimagf(exact[i]);
        wrong_floats += !(cabs(wave[i] - want) <= 2e-5 * (1 + cabs(want)));
        want = (before[i] + x) / (conj(before[i]) - 2.0 * I);
        wrong_doubles += !(cabs(ratio[i] - want) <= 1e-13 * (1 + cabs(want)));
    }
    printf("%u, wrong: %d floats and %d doubles\n", hash, wrong_floats, wrong_doubles);
    printf("%f %f %f %f\n", crealf(wave[5]), cimagf(wave[5]), creal(ratio[5]), cimag(ratio[5]));
}
