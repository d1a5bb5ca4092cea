// Compute functions and helpers with loops, called from any part of a host statement.
// parallel: in_conditions 16384
// parallel: at_ends_of_conditions 16384
// parallel: beside_array_reads 16384
// parallel: through_a_helper 16384
// parallel: on_a_local 300
// parallel: into_a_local 16384
// parallel: fresh_bins 16384
// parallel: recursive 16384
// parallel: helper_chain 16384
// parallel: helpers_in_a_loop 16384
// parallel: helper_with_scratch 16384
// parallel: helper_with_outputs 16384
// parallel: helper_in_arguments 16384
// parallel: matrix_structs 16384
// parallel: image_structs 49152
// parallel: swapped_members 16382
#include "../core/parts/arrays.h"

#include <kiln.h>

KILN_COMPUTE static void increment(int n, int *p) {
    for (int i = 0; i < n; i++)
        p[i]++;
}

KILN_COMPUTE static long sum(int n, const int *p) {
    long s = 0;
    for (int i = 0; i < n; i++)
        s += p[i];
    return s;
}

static void wrap(int n, int *p) {
    p[0] = p[1];
    increment(n, p);
    p[2] = p[3];
}

KILN_COMPUTE static void accumulate(int n, const int *p, long *out) {
    for (int i = 0; i < n; i++)
        *out += p[i];
}

KILN_COMPUTE static void count_into(int n, const int *p, int *out) {
    for (int i = 0; i < n; i++)
        out[p[i]]++;
}

KILN_COMPUTE static void halves(int n, int *p) {
    if (n < 1000)
        return;
    for (int i = 0; i < n; i++)
        p[i] += n;
    halves(n / 2, p);
    halves(n / 2, p + n / 2);
    p[0]++;
}

static void double_all(int n, int *p, const int *q) {
    for (int i = 0; i < n; i++)
        p[i] = q[i] * 2 + 1;
}

static long total_of(int n, const int *q) {
    long s = 0;
    for (int i = 0; i < n; i++)
        s += q[i];
    return s;
}

static int bump_twice(int n, int *q) {
    if (n < 10)
        return -1;
    for (int i = 0; i < n; i++)
        q[i]++;
    if (q[0] > 0)
        return q[1];
    for (int i = 0; i < n; i++)
        q[i] *= 2;
    return q[2];
}

static void fill_windows(int n, const int *a, int *t, int *c) {
    for (int i = 0; i < n; i++) {
        int *p = t;
        for (int k = 0; k < 4; k++)
            *p++ = a[i] + k;
        c[i] = t[a[i] & 3];
    }
}

static void least_and_total(int n, const int *q, int *lo, long *s) {
    for (int i = 0; i < n; i++) {
        if (q[i] < *lo)
            *lo = q[i];
        *s += q[i];
    }
}

typedef struct {
    int rows, cols;
    float *d;
} Mat;

static inline float *element(const Mat *M, int i, int j) { return &M->d[i * M->cols + j]; }

static inline float get(Mat M, int i, int j) {
    return i < 0 || j < 0 || i >= M.rows || j >= M.cols ? 0 : M.d[i * M.cols + j];
}

KILN_COMPUTE static void multiply(Mat *o, const Mat *p, Mat q) {
    for (int i = 0; i < o->rows; i++)
        for (int j = 0; j < o->cols; j++) {
            *element(o, i, j) = 0;
            for (int k = 0; k < p->cols; k++)
                *element(o, i, j) += *element(p, i, k) * get(q, k, j - 1);
        }
}

typedef struct {
    int w, h, ch;
    unsigned char *px;
} Img;

static inline int clamped(int v, int lo, int hi) {
    if (v < lo)
        return lo;
    if (v > hi)
        return hi;
    return v;
}

KILN_COMPUTE static void blur(const Img *s, Img *d) {
    for (int v = 0; v < s->h; v++)
        for (int u = 0; u < s->w; u++)
            for (int k = 0; k < s->ch; k++) {
                int t = 0;
                for (int p = -1; p < 2; p++)
                    for (int q = -1; q < 2; q++)
                        t += s->px[(clamped(v + p, 0, s->h - 1) * s->w + clamped(u + q, 0, s->w - 1)) * s->ch + k];
                d->px[(v * d->w + u) * d->ch + k] = t / 9;
            }
}

typedef struct {
    int n;
    float *u, *v;
    struct {
        float dt;
        int k;
    } par;
} Sim;

KILN_COMPUTE static void steps(Sim *s, int T) {
    for (int t = 0; t < T; t++) {
        for (int i = 1; i < s->n - 1; i++)
            s->v[i] = s->u[i] + s->par.dt * (s->u[i - 1] - s->u[i + 1]);
        float *w = s->u;
        s->u = s->v;
        s->v = w;
        s->par.k++;
    }
}

KILN_COMPUTE long in_conditions(int n, int *a, int *b) {
    for (int t = 0; t < 10; t++) {
        increment(n, a);
        if (sum(n, a) > 1000000)
            break;
    }
    return sum(n, a) + sum(n, b);
}

KILN_COMPUTE long at_ends_of_conditions(int n, int *a, int *b) {
    int t = 0;
    while (t < 3 && a[t] != 12345 && sum(n, a))
        t++;
    for (; t < 5; t++, b[0] += t, increment(n, b))
        increment(n, a);
    return t;
}

KILN_COMPUTE long beside_array_reads(int n, int *a, int *c) {
    long r = 0;
    for (int t = 0; t < 10; t++) {
        increment(n, a);
        r += sum(n, a) * a[3];
        c[t] = sum(n, a);
    }
    return r;
}

KILN_COMPUTE void through_a_helper(int n, int *a) {
    for (int i = 0; i < n; i++)
        a[i] *= 2;
    wrap(n, a);
    for (int i = 0; i < n; i++)
        a[i] *= 3;
}

KILN_COMPUTE long on_a_local(void) {
    int t[300];
    for (int i = 0; i < 300; i++)
        t[i] = i;
    increment(300, t);
    t[4] = 0;
    return sum(300, t) + t[7];
}

KILN_COMPUTE long into_a_local(int n, int *a, int *b) {
    long s = 0;
    accumulate(n, a, &s);
    accumulate(n, b, &s);
    return s;
}

KILN_COMPUTE long fresh_bins(int n, int *b) {
    long r = 0;
    for (int t = 0; t < 3; t++) {
        int h[100] = {0};
        count_into(n, b, h);
        r += h[t];
    }
    return r;
}

KILN_COMPUTE long recursive(int n, int *a) {
    halves(n, a);
    return a[0];
}

KILN_COMPUTE long helper_chain(int n, int *a, int *b, int *c) {
    double_all(n, c, a);
    long s = total_of(n, c);
    c[0] = s % 1000;
    double_all(n, b, c);
    return total_of(n, b) + s;
}

KILN_COMPUTE long helper_with_returns(int n, int *a, int *b, int *c) {
    int r = bump_twice(n, a);
    r += bump_twice(n, c) * 3;
    if (bump_twice(n, b) > 50)
        r++;
    return r;
}

KILN_COMPUTE void helpers_in_a_loop(int n, int *a, int *b, int *c) {
    for (int t = 0; t < 4; t++) {
        double_all(n, c, a);
        double_all(n, a, b);
        a[t] = total_of(n, c) % 1000;
    }
}

KILN_COMPUTE long helper_in_loop_condition(int n, int *a, int *b, int *c) {
    int k = n;
    double_all(k--, c, a);
    while (total_of(n, b) < 90L * n)
        double_all(n, b, b);
    return k;
}

KILN_COMPUTE long helper_with_scratch(int n, int *a, int *c) {
    int t[4] = {9, 9, 9, 9};
    fill_windows(n, a, t, c);
    return t[2];
}

KILN_COMPUTE long helper_with_outputs(int n, int *a, int *b) {
    int lo = 5000;
    long s = 1;
    least_and_total(n, a, &lo, &s);
    least_and_total(n, b, &lo, &s);
    return lo + s;
}

KILN_COMPUTE long helper_in_arguments(int n, int side, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++)
        a[i]++;
    printf("%ld %d\n", total_of(n, a), a[0]);
    long t[2] = {total_of(n, a), total_of(n, b)};
    if (side > 5)
        t[0] = total_of(n, c);
    else
        t[1] += total_of(n, c);
    return t[0] + t[1];
}

KILN_COMPUTE void matrix_structs(int side, float *x, float *y, float *z) {
    Mat p = {side, side, x}, q = {side, side, y}, o = {side, side, z};
    if (x != z && x != z + 1 && z != x + 1)
        multiply(&o, &p, q);
}

KILN_COMPUTE void image_structs(int side, int *a, int *c) {
    Img s = {side, side, 3, (void *)a}, d = {side, side, 4, (void *)c};
    blur(&s, &d);
}

KILN_COMPUTE long swapped_members(int n, float *x, float *y) {
    Sim s = {n, x, y, {0.5f, 0}};
    steps(&s, 8);
    return s.par.k;
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        SHOW(d, in_conditions(d.n, d.a, d.b));
        SHOW(d, at_ends_of_conditions(d.n, d.a, d.b));
        SHOW(d, beside_array_reads(d.n, d.a, d.c));
        RUN(d, through_a_helper(d.n, d.a));
        SHOW(d, on_a_local());
        SHOW(d, into_a_local(d.n, d.a, d.b));
        SHOW(d, fresh_bins(d.n, d.b));
        SHOW(d, recursive(d.n, d.a));
        SHOW(d, helper_chain(d.n, d.a, d.b, d.c));
        SHOW(d, helper_with_returns(d.n, d.a, d.b, d.c));
        RUN(d, helpers_in_a_loop(d.n, d.a, d.b, d.c));
        SHOW(d, helper_in_loop_condition(d.n, d.a, d.b, d.c));
        SHOW(d, helper_with_scratch(d.n, d.a, d.c));
        SHOW(d, helper_with_outputs(d.n, d.a, d.b));
        SHOW(d, helper_in_arguments(d.n, d.side, d.a, d.b, d.c));
        RUN(d, matrix_structs(d.side, d.x, d.y, d.z));
        RUN(d, image_structs(d.side, d.a, d.c));
        SHOW(d, swapped_members(d.n, d.x, d.y));
    }
}
