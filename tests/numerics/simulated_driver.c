/* Vulkan lets a float quotient be off by 2.5 ULP, a root by about 4.5, and doubles be no better than floats. It says
 * nothing of divisors at the ends of the range. */
#include "simulated_driver.h"

#include <math.h>

_Bool simulated_driver_is_exact = 1;

/* A factor within `ulps` of a float's last place from 1. */
static double noise(double ulps) {
    static unsigned state;
    state = state * 1664525U + 1013904223U;
    return simulated_driver_is_exact ? 1 : 1 + ulps * 0x1p-23 * (state * 0x1p-31 - 1);
}

static _Bool is_beyond(double divisor, double limit) {
    return !simulated_driver_is_exact && (fabs(divisor) > limit || fabs(divisor) < 1 / limit);
}

float simulated_divide_f32(float a, float b) { return is_beyond(b, 0x1p126) ? NAN : (float)(a / b * noise(2.5)); }
double simulated_divide_f64(double a, double b) { return is_beyond(b, 0x1p1022) ? NAN : a / b * noise(2.5); }
float simulated_sqrt_f32(float x) { return (float)(sqrtf(x) * noise(4.5)); }
double simulated_sqrt_f64(double x) { return sqrt(x) * noise(4.5); }

/* Either is allowed, so the two drivers take one each. */
float simulated_multiply_add_f32(float a, float b, float c) {
    return simulated_driver_is_exact ? a * b + c : fmaf(a, b, c);
}
double simulated_multiply_add_f64(double a, double b, double c) {
    return simulated_driver_is_exact ? a * b + c : fma(a, b, c);
}
