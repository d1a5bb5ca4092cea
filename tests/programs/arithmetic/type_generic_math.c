// tgmath.h picks float, double or complex functions by the arguments. The doubles' tolerance shows a wrong pick.
// parallel: in_double 200
// parallel: in_float 200
// tolerance: 1e-13
#include <kiln.h>
#include <stdio.h>
#include <tgmath.h>

enum { N = 200, RESULTS = 8 };

KILN_COMPUTE static void in_double(const float *x, double results[N][RESULTS]) {
    for (int i = 0; i < N; i++) {
        double wide = x[i], *r = results[i];
        double complex z = wide + 0.5 * I;
        r[0] = sin(wide), r[1] = sqrt(i), r[2] = pow(x[i], 1.5), r[3] = atan2(x[i], i);
        r[4] = fabs(z), r[5] = creal(exp(z)), r[6] = cimag(sqrt(z)), r[7] = fma(x[i], wide, i);
    }
}

/* Only exact functions, which the tolerance allows too. Their results differ from those in double. */
KILN_COMPUTE static void in_float(const float *x, double results[N][RESULTS]) {
    for (int i = 0; i < N; i++) {
        double *r = results[i];
        int exponent = 0;
        r[0] = sqrt(x[i]), r[1] = nextafter(x[i], 100.0f), r[2] = fma(x[i], x[i], 0.1f), r[3] = fdim(x[i], 0.001f);
        r[4] = fmod(x[i], 0.3f), r[5] = frexp(x[i], &exponent), r[6] = ldexp(x[i], exponent),
        r[7] = (double)lround(x[i]);
    }
}

static void show(double results[N][RESULTS]) {
    for (int i = 0; i < N * RESULTS; i++)
        printf("%.17e\n", results[i / RESULTS][i % RESULTS]);
}

int main(void) {
    static float x[N];
    static double results[N][RESULTS];
    for (int i = 0; i < N; i++)
        x[i] = 0.1f + (float)i / 37;
    in_double(x, results);
    show(results);
    in_float(x, results);
    show(results);
}
