// Minima with their positions, and sums of structs, arrays and complex numbers, as people spell them.
// parallel: both_extremes 16383
// parallel: last_largest 16384
// parallel: by_index 16383
// parallel: by_choice 16383
// parallel: largest_magnitude 16383
// parallel: by_pointer 16384
// parallel: row_and_column 16384
// parallel: from_the_end 16384
// parallel: none_yet 16383
// parallel: first_is_special 16383
// parallel: into_memory 16384
// parallel: through_helper 16384
// parallel: vector_sum 8192
// parallel: struct_with_bins 16384
// parallel: pointed_struct_with_bins 16384
// parallel: centroid 5461
// parallel: bounding_box 8192
// parallel: any_and_all 16384
// parallel: last_match 16384
// parallel: complex_sum 16384
// parallel: vector_minimum 5461
// parallel: summed_cross_products 5461
#include "../core/parts/arrays.h"

#include <complex.h>
#include <float.h>
#include <kiln.h>
#include <limits.h>
#include <math.h>

static inline int larger(int p, int q) { return p > q ? p : q; }

typedef struct {
    float x, y;
} Vector;

static inline Vector added(Vector p, Vector q) { return (Vector){p.x + q.x, p.y + q.y}; }

#define MIN(a, b) ((a) < (b) ? (a) : (b))

typedef struct {
    int lo, hi;
    long sum;
    int cnt[4];
} Summary;

KILN_COMPUTE long both_extremes(int n, int *a) {
    int lo = a[0], hi = a[0];
    for (int i = 1; i < n; i++) {
        if (a[i] < lo)
            lo = a[i];
        else if (a[i] > hi)
            hi = a[i];
    }
    return lo * 10000L + hi;
}

KILN_COMPUTE long last_largest(int n, float *x) {
    int bi = 0;
    float bv = -FLT_MAX;
    for (int i = 0; i < n; i++)
        if (x[i] >= bv) {
            bv = x[i];
            bi = i;
        }
    return bi;
}

KILN_COMPUTE long by_index(int n, float *x) {
    int bi = 0;
    for (int i = 1; i < n; i++)
        if (x[i] > x[bi])
            bi = i;
    return bi;
}

KILN_COMPUTE long by_choice(int n, float *x) {
    size_t bi = 0;
    for (size_t i = 1; i < (size_t)n; i++)
        bi = x[i] > x[bi] ? i : bi;
    return bi;
}

KILN_COMPUTE long largest_magnitude(int n, float *x) {
    int bi = 0;
    for (int i = 1; i < n; i++)
        if (fabsf(x[i]) > fabsf(x[bi]))
            bi = i;
    return bi;
}

KILN_COMPUTE long by_pointer(int n, float *x) {
    float *bp = x;
    for (float *p = x; p < x + n; p++)
        if (*p > *bp)
            bp = p;
    return bp - x;
}

KILN_COMPUTE long row_and_column(int side, int *b) {
    int bi = -1, bj = -1, bv = INT_MAX;
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++)
            if (b[i * side + j] < bv) {
                bv = b[i * side + j];
                bi = i;
                bj = j;
            }
    return bi * 1000 + bj;
}

KILN_COMPUTE long from_the_end(int n, int *b) {
    int bi = -1, bv = INT_MAX;
    for (int i = n - 1; i >= 0; i--)
        if (b[i] < bv) {
            bv = b[i];
            bi = i;
        }
    return bi;
}

KILN_COMPUTE long none_yet(int n, int *b) {
    int bi = -1, bv = 0;
    for (int i = 0; i < n; i++)
        if (bi < 0 || b[i] < bv) {
            bv = b[i];
            bi = i;
        }
    return bi;
}

KILN_COMPUTE long first_is_special(int n, int *b) {
    int bi = -1, bv = 0;
    for (int i = 0; i < n; i++)
        if (i == 0 || b[i] < bv) {
            bv = b[i];
            bi = i;
        }
    return bi + bv;
}

KILN_COMPUTE void into_memory(int n, int *b, int *c) {
    c[0] = INT_MAX;
    for (int i = 0; i < n; i++)
        if (b[i] < c[0]) {
            c[0] = b[i];
            c[1] = i;
        }
}

KILN_COMPUTE long through_helper(int n, int *a) {
    int r = INT_MIN;
    for (int i = 0; i < n; i++)
        r = larger(r, abs(a[i]));
    return r;
}

KILN_COMPUTE long vector_sum(int n, float *x) {
    Vector s = {1, 2}, *p = (Vector *)x;
    for (int i = 0; i < n / 2; i++)
        s = added(s, p[i]);
    return s.x * 100000 + s.y;
}

KILN_COMPUTE long struct_with_bins(int n, int *a, int *b) {
    Summary s = {INT_MAX, INT_MIN, 0, {0}};
    for (int i = 0; i < n; i++) {
        s.lo = MIN(s.lo, a[i]);
        s.cnt[b[i] & 3]++;
        s.sum += a[i];
    }
    return s.lo + s.cnt[1] * 3 + s.sum * 7;
}

KILN_COMPUTE void pointed_struct_with_bins(int n, int *b, int *c) {
    Summary *s = (Summary *)c;
    for (int i = 0; i < n; i++) {
        if (b[i] < s->lo)
            s->lo = b[i];
        s->cnt[b[i] & 3]++;
        s->sum += b[i];
    }
}

KILN_COMPUTE long centroid(int n, float *x) {
    float s[3] = {0};
    for (int i = 0; i < n / 3; i++)
        for (int k = 0; k < 3; k++)
            s[k] += x[3 * i + k];
    return s[0] + s[1] * 3 + s[2] * 7;
}

KILN_COMPUTE long bounding_box(int n, float *x) {
    float lo[2] = {1e9, 1e9}, hi[2] = {-1e9, -1e9};
    for (int i = 0; i < n / 2; i++)
        for (int k = 0; k < 2; k++) {
            lo[k] = fminf(lo[k], x[2 * i + k]);
            if (x[2 * i + k] > hi[k])
                hi[k] = x[2 * i + k];
        }
    return lo[0] + lo[1] * 3 + hi[0] * 7 + hi[1];
}

KILN_COMPUTE long any_and_all(int n, int *a, int *b) {
    int f = 0, shared = 5;
    for (int i = 0; i < n; i++) {
        f = f || a[i] > 999;
        shared = b[i] < 100 && shared;
    }
    return f * 20 + shared;
}

KILN_COMPUTE long last_match(int n, int *a) {
    int l = -1;
    for (int i = 0; i < n; i++)
        if (a[i] > 990)
            l = i;
    return l;
}

KILN_COMPUTE long complex_sum(int n, float *x, float *y, float *z) {
    double complex s = 0;
    for (int i = 0; i < n; i++) {
        double complex w = x[i] + y[i] * I;
        w *= w;
        w -= 1;
        z[i] = creal(w) - cimag(w);
        s += w;
    }
    return creal(s);
}

KILN_COMPUTE void vector_minimum(int n, float *x, float *z) {
    kiln_float3 *p = (kiln_float3 *)x, lo = {1e9, 1e9, 1e9};
    for (int i = 0; i < n / 3; i++)
        lo = kiln_min(lo, p[i]);
    z[0] = lo.y;
}

KILN_COMPUTE long summed_cross_products(int n, float *y) {
    kiln_float3 *p = (kiln_float3 *)y, sum = {0, 0, 0};
    for (int i = 0; i < n / 3; i++)
        sum = kiln_add(sum, kiln_cross(p[i], (kiln_float3){1, 2, 3}));
    return sum.x + 3 * sum.z;
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        SHOW(d, summed_cross_products(d.n, d.y));
        SHOW(d, both_extremes(d.n, d.a));
        SHOW(d, last_largest(d.n, d.x));
        SHOW(d, by_index(d.n, d.x));
        SHOW(d, by_choice(d.n, d.x));
        SHOW(d, largest_magnitude(d.n, d.x));
        SHOW(d, by_pointer(d.n, d.x));
        SHOW(d, row_and_column(d.side, d.b));
        SHOW(d, from_the_end(d.n, d.b));
        SHOW(d, none_yet(d.n, d.b));
        SHOW(d, first_is_special(d.n, d.b));
        RUN(d, into_memory(d.n, d.b, d.c));
        SHOW(d, through_helper(d.n, d.a));
        SHOW(d, vector_sum(d.n, d.x));
        SHOW(d, struct_with_bins(d.n, d.a, d.b));
        RUN(d, pointed_struct_with_bins(d.n, d.b, d.c));
        SHOW(d, centroid(d.n, d.x));
        SHOW(d, bounding_box(d.n, d.x));
        SHOW(d, any_and_all(d.n, d.a, d.b));
        SHOW(d, last_match(d.n, d.a));
        SHOW(d, complex_sum(d.n, d.x, d.y, d.z));
        RUN(d, vector_minimum(d.n, d.x, d.z));
    }
}
