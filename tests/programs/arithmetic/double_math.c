// Transcendental functions of doubles have the precision and the range of doubles.
// parallel: evaluate 3001
// tolerance: 1e-13
#include <kiln.h>
#include <math.h>
#include <stdio.h>

enum { N = 3001, FUNCTIONS = 14 };

KILN_COMPUTE void evaluate(int n, const double *mild, const double *wide, double result[n][FUNCTIONS]) {
    for (int i = 0; i < n; i++) {
        double m = mild[i], w = wide[i];
        result[i][0] = exp(m);
        result[i][1] = expm1(m);
        result[i][2] = log(w);
        result[i][3] = log10(w);
        result[i][4] = pow(w, m / 1024);
        result[i][5] = sin(m);
        result[i][6] = cos(w);
        result[i][7] = tan(m);
        result[i][8] = asin(m / 512);
        result[i][9] = atan2(m, -3.0);
        result[i][10] = tanh(m);
        result[i][11] = erf(m);
        result[i][12] = cbrt(w);
        result[i][13] = sqrt(w);
    }
}

/* A positive number from 2^low up to 2^high that uses all 53 bits. */
static double draw(int low, int high) {
    static unsigned long long seed = 13;
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return ldexp((double)(seed >> 12 | 1ull << 52), low + (int)(seed >> 16 & 0xffff) % (high - low) - 52);
}

int main(void) {
    static const char *const name[FUNCTIONS] = {"exp", "expm1", "log",   "log10", "pow", "sin",  "cos",
                                                "tan", "asin",  "atan2", "tanh",  "erf", "cbrt", "sqrt"};
    static double mild[N] = {1}, wide[N] = {2}, result[N][FUNCTIONS];
    for (int i = 1; i < N; i++) {
        mild[i] = (i % 2 ? draw(-40, 9) : draw(-2, 4)) * (i % 3 ? 1 : -1);
        wide[i] = i % 2 ? draw(-900, 900) : draw(-3, 12);
    }
    evaluate(N, mild, wide, result);
    int wrong[FUNCTIONS] = {0};
    for (int i = 0; i < N; i++) {
        double m = mild[i], w = wide[i];
        double want[FUNCTIONS] = {exp(m), expm1(m),      log(w),         log10(w), pow(w, m / 1024), sin(m),  cos(w),
                                  tan(m), asin(m / 512), atan2(m, -3.0), tanh(m),  erf(m),           cbrt(w), sqrt(w)};
        for (int f = 0; f < FUNCTIONS; f++)
            wrong[f] += !(fabs(result[i][f] - want[f]) <= 1e-13 * fabs(want[f]));
    }
    for (int f = 0; f < FUNCTIONS; f++)
        printf("%s: first %.15e and %d wrong\n", name[f], result[0][f], wrong[f]);
}
