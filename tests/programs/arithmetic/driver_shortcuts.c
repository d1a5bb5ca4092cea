// Expressions that drivers like to simplify in ways that change C's result.
// parallel: rounding_error 16384
// parallel: int_through_float 16384
// parallel: float_through_int 16384
// parallel: long_through_double 16384
// parallel: magic_rounding 16384
// parallel: wide_conversions 16384
// parallel: signed_zero_choices 16384
// parallel: choices_with_nan 16384
// parallel: double_choices_with_nan 16384
// parallel: constant_divisors 16384
// parallel: mixed_shifts 16384
// parallel: negative_zeros 16384
// parallel: negative_zero_bins 16384
// parallel: zero_filled_sums 4096
// parallel: maxima_with_nan 16384
// parallel: double_ties 16384
// parallel: last_loads 16384
// parallel: last_values 16384
#include "../core/parts/arrays.h"

#include <kiln.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    float m[2][2];
} Matrix;

KILN_COMPUTE void rounding_error(int n, float *x, float *z) {
    for (int i = 0; i < n; i++) {
        double d = x[i] / 7.0;
        float f = d;
        z[i] = (d - f) * 1e9;
    }
}

KILN_COMPUTE void int_through_float(int n, int *a, int *c) {
    for (int i = 0; i < n; i++) {
        c[i] = (int)(float)(a[i] * 99991);
    }
}

KILN_COMPUTE void float_through_int(int n, float *x, float *z) {
    for (int i = 0; i < n; i++) {
        float f = x[i] / 7;
        z[i] = (float)(int)f;
    }
}

KILN_COMPUTE void long_through_double(int n, int *a, int *c) {
    for (int i = 0; i < n; i++) {
        long l = a[i] * 0x1234567890123L;
        c[i] = (long)(double)l;
    }
}

KILN_COMPUTE void magic_rounding(int n, float *x, float *y, float *z) {
    for (int i = 0; i < n; i++) {
        float v = x[i] * 0.37f;
        z[i] = (v + 12582912.0f) - 12582912.0f;
        float w = v / y[i];
        x[i] = w * y[i];
        double d = v;
        y[i] = (float)((d + 6755399441055744.0) - 6755399441055744.0) + (float)(double)(float)(d / 3);
    }
}

KILN_COMPUTE void wide_conversions(int n, int *a, int *c, float *x, float *y, float *z) {
    for (int i = 0; i < n; i++) {
        unsigned u = a[i] * 2654435761u;
        uint64_t w = u * 0x9e3779b97f4a7c15u;
        z[i] = u;
        x[i] = (int64_t)w;
        y[i] = (float)((double)w - (double)(w & ~0xfffu)) + (float)(int)u;
        c[i] = (unsigned)(u * 0.999) + (uint64_t)(w * 0.9) % 1000 + (uint64_t)(w * 0.9f) % 997;
    }
}

KILN_COMPUTE void signed_zero_choices(int n, int *b, float *x, float *y, float *z) {
    for (int i = 0; i < n; i++) {
        float v = z[i] * (b[i] & 1 ? -1 : 1);
        x[i] = v < 0 ? 0 : v;
        y[i] = v > 0 ? v : 0;
        z[i] = v < 0 ? -v : v;
    }
}

KILN_COMPUTE void choices_with_nan(int n, int *b, int *c, float *x, float *y) {
    for (int i = 0; i < n; i++) {
        float v = b[i] & 1 ? NAN : x[i], lo = y[i];
        float p = v < lo ? lo : v, q = v > lo ? lo : v, r = v < lo ? v : lo, s = v < 0 ? 0 : v > 1 ? 1 : v;
        c[i] = (p != p) + 2 * (q != q) + 4 * (r != r) + 8 * (s != s) + 16 * !(v < lo) + 32 * (v <= lo || v > lo) +
               64 * (v - v == 0) + 128 * (v / v == 1);
    }
}

KILN_COMPUTE void double_choices_with_nan(int n, int *b, int *c, float *x, float *y) {
    for (int i = 0; i < n; i++) {
        double v = b[i] & 1 ? NAN : x[i], lo = y[i];
        double p = v < lo ? lo : v, q = v > lo ? lo : v, r = v < lo ? v : lo, s = v < 0 ? 0 : v > 1 ? 1 : v;
        c[i] = (p != p) + 2 * (q != q) + 4 * (r != r) + 8 * (s != s) + 16 * !(v < lo) + 32 * (v <= lo || v > lo) +
               64 * (v - v == 0) + 128 * (v / v == 1) + 256 * (v * 0 == 0) + 512 * (bool)v;
    }
}

KILN_COMPUTE void constant_divisors(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        long l = a[i] * 123456789123L;
        unsigned long u = l;
        c[i] = l / 7 + l % -7 + u / 10 % 1000 + u % (b[i] + 1) + a[i] / 4 + a[i] % 4 + a[i] / -1 + a[i] % 1 +
               (unsigned)a[i] / 3 + l / (1L << 33) + INT_MIN % (b[i] + 1) +
               (signed char)a[i] / (signed char)(b[i] - 100);
    }
}

KILN_COMPUTE void mixed_shifts(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        long l = a[i];
        unsigned char k = b[i] % 32;
        c[i] = (1u << k) + (l * (1L << k) >> (unsigned long)k) + (a[i] >> (long)k) + ((uint64_t)l >> 63) +
               ((short)a[i] >> k) + (INT_MIN >> k);
    }
}

KILN_COMPUTE void negative_zeros(int n, int *c, float *x, float *y, float *z) {
    for (int i = 0; i < n; i++) {
        float v = z[i];
        x[i] = -v;
        y[i] = v * 0.0f + 0.0f;
        z[i] = 0 - v;
        c[i] = !!signbit(v * -0.0f) + 2 * !!signbit(-v + 0.0f) + 4 * !!signbit(-v - 0.0f);
    }
}

/* A bin stays -0 only if it is given nothing else. */
KILN_COMPUTE void negative_zero_bins(int n, const int *b, int *c, float *x) {
    for (int i = 0; i < 100; i++)
        x[i] = -0.0f;
    for (int i = 0; i < n; i++)
        x[b[i]] += b[i] > 50 ? 1.0f : -0.0f;
    for (int i = 0; i < n; i++)
        c[i] = !!signbit(b[i] > 50 ? 1.0 : -0.0) + 2 * !!signbit(b[i] > 9 ? -0.0f : 1.0f);
}

KILN_COMPUTE void zero_filled_sums(int n, float *x) {
    Matrix *p = (Matrix *)x;
    for (int i = 0; i < n / 4; i++) {
        Matrix t = p[i], r = {{{0}}};
        for (int u = 0; u < 2; u++)
            for (int v = 0; v < 2; v++)
                for (int k = 0; k < 2; k++)
                    r.m[u][v] += t.m[u][k] * t.m[k][v];
        p[i] = r;
    }
}

KILN_COMPUTE void maxima_with_nan(int n, int *b, float *x, float *y) {
    for (int i = 0; i < n; i++)
        if (b[i] == 3)
            x[i] = NAN;
    float p = -1e9, q = -1e9, r = x[0];
    for (int i = 0; i < n; i++) {
        p = p > x[i] ? p : x[i];
        q = x[i] > q ? x[i] : q;
        r = fmaxf(r, x[i]);
    }
    y[0] = p;
    y[1] = q;
    y[2] = r;
}

KILN_COMPUTE void double_ties(int n, int *c, float *x) {
    for (int i = 0; i < n; i++) {
        double v = x[i] / 4;
        c[i] = lrint(v) + 1000 * (int)nearbyint(v) + 1000000 * (int)round(v);
    }
}

/* Each loop has one exit, which threads take at different times, and what it loaded last is used after it. */
KILN_COMPUTE void last_loads(int n, const int a[n], const int b[n], int *c) {
    for (int i = 0; i < n; i++) {
        int at = i, found, hash = 0, passes = 0;
        while (((found = a[at]) % 5 != 0) & (at + 1 < n))
            at++;
        do
            hash = hash * 31 + b[(i + passes) % n];
        while (++passes < i % 4);
        c[i] = found + 2048 * hash;
    }
}

/* The same with no load, and within another such loop. */
KILN_COMPUTE void last_values(int n, const float *y, float *z) {
    for (int i = 0; i < n; i++) {
        float sum = 0, square;
        int rounds = 0;
        do {
            float side = y[i] + (float)rounds;
            do {
                square = side * side;
                side = side / 2 - 1;
            } while (side > 0);
            sum += square;
        } while (++rounds < i % 3);
        z[i] = sum;
    }
}

int main(void) {
    for (Arrays d = {.stay_apart = 1}; next_shape(&d);) {
        RUN(d, rounding_error(d.n, d.x, d.z));
        RUN(d, int_through_float(d.n, d.a, d.c));
        RUN(d, float_through_int(d.n, d.x, d.z));
        RUN(d, long_through_double(d.n, d.a, d.c));
        RUN(d, magic_rounding(d.n, d.x, d.y, d.z));
        RUN(d, wide_conversions(d.n, d.a, d.c, d.x, d.y, d.z));
        RUN(d, signed_zero_choices(d.n, d.b, d.x, d.y, d.z));
        RUN(d, choices_with_nan(d.n, d.b, d.c, d.x, d.y));
        RUN(d, double_choices_with_nan(d.n, d.b, d.c, d.x, d.y));
        RUN(d, constant_divisors(d.n, d.a, d.b, d.c));
        RUN(d, mixed_shifts(d.n, d.a, d.b, d.c));
        RUN(d, negative_zeros(d.n, d.c, d.x, d.y, d.z));
        RUN(d, negative_zero_bins(d.n, d.b, d.c, d.x));
        RUN(d, zero_filled_sums(d.n, d.x));
        RUN(d, maxima_with_nan(d.n, d.b, d.x, d.y));
        RUN(d, double_ties(d.n, d.c, d.x));
        RUN(d, last_loads(d.n, d.a, d.b, d.c));
        RUN(d, last_values(d.n, d.y, d.z));
    }
}
