// Float functions keep their accuracy from 2^-100 to 2^100, where the textbook formulas overflow or cancel.
// parallel: evaluate 6007
#include <kiln.h>
#include <math.h>
#include <stdio.h>

enum { N = 6007, EXACT = 4, FUNCTIONS = 16 };

KILN_COMPUTE void evaluate(int n, const float *wide, const float *near, const float *mild, float result[n][FUNCTIONS]) {
    for (int i = 0; i < n; i++) {
        float x = wide[i], y = near[i], m = mild[i], whole;
        int exponent;
        result[i][0] = frexpf(x, &exponent);
        result[i][1] = ldexpf(m, exponent / 2);
        result[i][2] = modff(x, &whole);
        result[i][3] = whole;
        result[i][4] = sinf(x);
        result[i][5] = cosf(x);
        result[i][6] = tanf(x);
        result[i][7] = erff(m);
        result[i][8] = tanhf(m);
        result[i][9] = expf(m);
        result[i][10] = expm1f(m);
        result[i][11] = log1pf(x > -1 ? x : -x);
        result[i][12] = logf(fabsf(x));
        result[i][13] = cbrtf(x);
        result[i][14] = hypotf(x, y);
        result[i][15] = atan2f(y, x);
    }
}

/* Either sign, and a magnitude from 2^low up to 2^high. */
static float draw(int low, int high) {
    static unsigned long long seed = 11;
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    float v = ldexpf((float)(seed >> 41 | 1 << 23), low + (int)(seed >> 20 & 0xffff) % (high - low) - 23);
    return seed >> 40 & 1 ? -v : v;
}

int main(void) {
    static const char *const name[FUNCTIONS] = {"frexpf", "ldexpf", "modff",  "modff's whole part",
                                                "sinf",   "cosf",   "tanf",   "erff",
                                                "tanhf",  "expf",   "expm1f", "log1pf",
                                                "logf",   "cbrtf",  "hypotf", "atan2f"};
    static float wide[N], near[N], mild[N], result[N][FUNCTIONS];
    for (int i = 0; i < N; i++) {
        wide[i] = i % 2 ? draw(-100, 100) : draw(-4, 24);
        near[i] = ldexpf(draw(-10, 10), ilogbf(wide[i]));
        mild[i] = i % 2 ? draw(-30, 6) : draw(-2, 3);
    }
    evaluate(N, wide, near, mild, result);
    int wrong[FUNCTIONS] = {0};
    for (int i = 0; i < N; i++) {
        double x = wide[i], y = near[i], m = mild[i];
        int exponent = ilogb(x) + 1;
        double want[FUNCTIONS] = {ldexp(x, -exponent),
                                  ldexp(m, exponent / 2),
                                  x - trunc(x),
                                  trunc(x),
                                  sin(x),
                                  cos(x),
                                  tan(x),
                                  erf(m),
                                  tanh(m),
                                  exp(m),
                                  expm1(m),
                                  log1p(x > -1 ? x : -x),
                                  log(fabs(x)),
                                  cbrt(x),
                                  hypot(x, y),
                                  atan2(y, x)};
        for (int f = 0; f < FUNCTIONS; f++) {
            double allowed = f < EXACT || want[f] == 0 ? 0 : 5 * ldexp(1, ilogb(want[f]) - 23); /* five last places */
            wrong[f] += !(fabs(result[i][f] - want[f]) <= allowed);
        }
    }
    for (int f = 0; f < FUNCTIONS; f++)
        printf("%s: %d wrong\n", name[f], wrong[f]);
}
