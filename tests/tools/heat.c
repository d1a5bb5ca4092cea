#include <kiln.h>
#include <math.h>

/* Lets heat spread, and returns how much is left. */
KILN_COMPUTE float spread(int steps, int n, float *now, float *next) {
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            next[i] = 0.5 * (now[i - 1] + now[i + 1]);
        float *old = now;
        now = next;
        next = old;
    }
    float total = 0;
    for (int i = 0; i < n; i++)
        total += now[i];
    return total;
}

KILN_COMPUTE void warm(int n, int count, const float *at, float *heat) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < count; k++)
            sum += 1 / (1 + fabsf(at[k] - (float)i));
        heat[i] = sum;
    }
}

KILN_COMPUTE void smooth(int n, float *x) {
    for (int i = 1; i < n; i++)
        x[i] = 0.9f * x[i - 1] + 0.1f * x[i];
}
