/* sinf, expf and logf against GLSL's built-ins. The build translates this file twice, once with --fast-math, and
 * defines MATH_WORKLOAD as the name to give each. */
#include "workload.h"

#include <kiln.h>
#include <math.h>

KILN_COMPUTE static void map_sinf(int n, const float *x, float *y) {
    for (int i = 0; i < n; i++)
        y[i] = sinf(x[i]);
}

KILN_COMPUTE static void map_expf(int n, const float *x, float *y) {
    for (int i = 0; i < n; i++)
        y[i] = expf(x[i]);
}

KILN_COMPUTE static void map_logf(int n, const float *x, float *y) {
    for (int i = 0; i < n; i++)
        y[i] = logf(x[i]);
}

/* With many terms to an element, loads and stores no longer hide the function's own cost. */
KILN_COMPUTE static void sum_sinf(int n, const float *x, float *y) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < MATH_DENSE_TERMS; k++)
            sum += sinf(x[i] + 0.125f * (float)k);
        y[i] = sum;
    }
}

KILN_COMPUTE static void sum_expf(int n, const float *x, float *y) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < MATH_DENSE_TERMS; k++)
            sum += expf(x[i] + 0.125f * (float)k);
        y[i] = sum;
    }
}

KILN_COMPUTE static void sum_logf(int n, const float *x, float *y) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < MATH_DENSE_TERMS; k++)
            sum += logf(x[i] + 0.125f * (float)k);
        y[i] = sum;
    }
}

static void call_map_sinf(int n, void *const *arrays) { map_sinf(n, arrays[0], arrays[1]); }
static void call_map_expf(int n, void *const *arrays) { map_expf(n, arrays[0], arrays[1]); }
static void call_map_logf(int n, void *const *arrays) { map_logf(n, arrays[0], arrays[1]); }
static void call_sum_sinf(int n, void *const *arrays) { sum_sinf(n, arrays[0], arrays[1]); }
static void call_sum_expf(int n, void *const *arrays) { sum_expf(n, arrays[0], arrays[1]); }
static void call_sum_logf(int n, void *const *arrays) { sum_logf(n, arrays[0], arrays[1]); }

Workload MATH_WORKLOAD(int bits, MathFunction function, int terms) {
    static void (*const calls[][2])(int, void *const *) = {[MATH_SINF] = {call_map_sinf, call_sum_sinf},
                                                           [MATH_EXPF] = {call_map_expf, call_sum_expf},
                                                           [MATH_LOGF] = {call_map_logf, call_sum_logf}};
    int n = 1 << bits;
    return (Workload){
        .n = n,
        .call = calls[function][terms > 1],
        /* Vulkan lets its sin be off by 2^-11. */
        .arrays = {{INPUT, n, .fill = fill_floats}, {OUTPUT, n, .tolerance = 1e-3 * terms}},
        .passes = {{&math_shader, {groups_for(n, GROUP_SIZE)}, {(uint32_t)n}, {function, (uint32_t)terms}}},
    };
}
