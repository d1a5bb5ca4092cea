// --fast-math takes the driver's functions, which are close on ordinary arguments.
// flags: --fast-math
// parallel: evaluate 300
// tolerance: 5e-3
// glsl: return sin\(x\);
// glsl: return exp\(x\);
// glsl: return log\(x\);
#define _GNU_SOURCE
#include <kiln.h>
#include <math.h>
#include <stdio.h>

enum { N = 300, RESULTS = 31 };

KILN_COMPUTE static void evaluate(const float *xs, float results[N][RESULTS]) {
    for (int i = 0; i < N; i++) {
        float x = xs[i], size = fabsf(x), unit = x / 3.5f, *r = results[i];
        r[0] = sinf(x), r[1] = cosf(x), r[2] = tanf(unit), r[3] = asinf(unit), r[4] = acosf(unit), r[5] = atanf(x);
        r[6] = atan2f(x, unit - 0.3f), r[7] = sinhf(x), r[8] = coshf(x), r[9] = tanhf(40 * x), r[10] = asinhf(x);
        r[11] = acoshf(size + 1), r[12] = atanhf(unit), r[13] = expf(x), r[14] = exp2f(x), r[15] = exp10f(x);
        r[16] = logf(size), r[17] = log2f(size), r[18] = log10f(size), r[19] = powf(size, x);
        r[20] = powf(x, (float)(i % 7 - 3)), r[21] = hypotf(x, unit), r[22] = sqrtf(size), r[23] = fmaf(x, x, unit);
        r[24] = fminf(x, unit), r[25] = fmaxf(x, unit), r[26] = 1 / x, r[27] = expm1f(x), r[28] = log1pf(size);
        r[29] = tgammaf(size), r[30] = (float)(exp((double)x) / (double)size);
    }
}

int main(void) {
    static float x[N], results[N][RESULTS];
    for (int i = 0; i < N; i++)
        x[i] = ((float)i - 149.5f) / 50;
    evaluate(x, results);
    for (int i = 0; i < N * RESULTS; i++)
        printf("%.6f\n", (double)results[i / RESULTS][i % RESULTS]);
}
