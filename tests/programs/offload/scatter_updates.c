// Many iterations update one element: bins of every width, structs, rows, and both ends of an edge.
// parallel: clamped_bins 16384
// parallel: joint_bins 16384
// parallel: short_bins 16384
// parallel: long_bins 16384
// parallel: through_temporary 16384
// parallel: members 16384
// parallel: through_helper 16384
// parallel: whole_rows 16384
// parallel: mark_seen 16384
// parallel: both_ends 8192
// parallel: equal_and_opposite 128
// parallel: polynomial_product 16384
// parallel: two_neighbours 16384
// parallel: row_and_column_sums 128
// parallel: bit_set 16384
// parallel: transposed_sparse 129
// parallel: range_of_each 16384
// parallel: nearest_and_count 16384
// parallel: pooled 16384
// parallel: into_planes 16384
// parallel: asserted_in_disguise 16384
#include "../core/parts/arrays.h"

#include <kiln.h>
#include <math.h>

typedef struct {
    float x, y;
} Vector;

static inline Vector added(Vector p, Vector q) { return (Vector){p.x + q.x, p.y + q.y}; }

KILN_COMPUTE void clamped_bins(int n, int side, int *c, float *x) {
    for (int i = 0; i < n; i++) {
        int k = (x[i] + 50) / 100 * side;
        if (k < 0)
            k = 0;
        if (k > side - 1)
            k = side - 1;
        if (side)
            c[k]++;
    }
}

KILN_COMPUTE void joint_bins(int n, int *b, int *c) {
    for (int i = 0; i < n; i++)
        c[b[i] * 100 + b[n - 1 - i]] += 2;
}

KILN_COMPUTE void short_bins(int n, int *b, int *c) {
    unsigned short *h = (unsigned short *)c;
    for (int i = 0; i < n; i++)
        h[b[i]]++;
}

KILN_COMPUTE void long_bins(int n, int *a, int *b, int *c) {
    long *h = (long *)c;
    for (int i = 0; i < n; i++)
        h[b[i]] += a[i];
}

KILN_COMPUTE void through_temporary(int n, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        int k = b[i], t = c[k];
        c[k] = t + 1;
    }
}

KILN_COMPUTE void members(int n, int *b, float *x, float *y, float *z) {
    Vector *h = (Vector *)z;
    for (int i = 0; i < n; i++) {
        h[b[i]].x += x[i];
        h[b[i]].y -= y[i];
    }
}

KILN_COMPUTE void through_helper(int n, int *b, float *y, float *z) {
    Vector *h = (Vector *)z;
    for (int i = 0; i < n; i++)
        h[b[i]] = added(h[b[i]], (Vector){y[i], 1});
}

KILN_COMPUTE void whole_rows(int side, int *b, float *y, float *z) {
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++)
            z[b[i] * side + j] += y[i * side + j];
}

KILN_COMPUTE void mark_seen(int n, int *c, int *at) {
    for (int i = 0; i < n; i++)
        c[at[i]] = 1;
}

KILN_COMPUTE void both_ends(int n, float *y, float *z, int *at) {
    for (int i = 0; i < n / 2; i++) {
        int p = at[2 * i], q = at[2 * i + 1];
        float f = y[p] - y[q];
        z[p] += f;
        z[q] -= f;
    }
}

KILN_COMPUTE void equal_and_opposite(int side, float *y, float *z) {
    for (int i = 0; i < side; i++)
        for (int j = i + 1; j < side; j++) {
            float f = y[i] - y[j];
            z[i] += f;
            z[j] -= f;
        }
}

KILN_COMPUTE void polynomial_product(int side, int *b, int *c) {
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++)
            c[i + j] += b[i] * b[j + side];
}

KILN_COMPUTE void two_neighbours(int n, int *b, float *y, float *z) {
    for (int i = 0; i < n; i++) {
        int k = b[i];
        z[k] += 0.25f * y[i];
        z[k + 1] += 0.75f * y[i];
    }
}

KILN_COMPUTE void row_and_column_sums(int side, int *a, int *b, int *c) {
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++) {
            c[i] += a[i * side + j];
            b[j] += a[i * side + j];
        }
}

KILN_COMPUTE void bit_set(int n, int *a, int *c) {
    unsigned char *o = (unsigned char *)c;
    for (int i = 0; i < n; i++)
        if (a[i] > 0)
            o[i >> 3] |= 1 << (i & 7);
}

KILN_COMPUTE void transposed_sparse(int side, int *b, float *y, float *z, int *at) {
    for (int i = 0; i < side + 1; i++)
        b[i] = i * side;
    for (int r = 0; r < side; r++)
        for (int k = b[r]; k < b[r + 1]; k++)
            z[at[k]] += y[k] * y[r];
}

typedef struct {
    int low, high;
} Range;

static int larger(int p, int q) { return p > q ? p : q; }

KILN_COMPUTE void range_of_each(int n, int *a, int *b, int *c) {
    Range *ranges = (Range *)c;
    for (int i = 0; i < n; i++) {
        if (a[i] <= ranges[b[i]].low)
            ranges[b[i]].low = a[i];
        ranges[b[i]].high = larger(ranges[b[i]].high, a[i]);
    }
}

KILN_COMPUTE void nearest_and_count(int n, int *b, int *c, float *x, float *z) {
    z[7] = NAN;
    for (int i = 0; i < n; i++) {
        float depth = i % 5 ? x[i] : NAN;
        c[b[i]]++;
        if (i % 3 && z[b[i]] > depth)
            z[b[i]] = depth;
    }
}

KILN_COMPUTE void pooled(int n, int *a, int *c) {
    for (int i = 0; i < n; i++)
        c[i / 8] = c[i / 8] < a[i] ? c[i / 8] : a[i];
}

KILN_COMPUTE void asserted_in_disguise(int n, int *b, int *c, float *y, float *z) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++) {
        int k = b[i] & 3;
        float so_far = z[k];
        z[k] = so_far + y[i];
        c[k] = larger(c[k], i * 7919 % n);
    }
}

/* What it updates has more dimensions than what it reads. */
KILN_COMPUTE void into_planes(int n, int width, int height, int *b, int *c) {
    for (int i = 0; i < n; i++)
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                c[(b[i] * height + y) * width + x] += x - y;
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        RUN(d, clamped_bins(d.n, d.side, d.c, d.x));
        RUN(d, joint_bins(d.n, d.b, d.c));
        RUN(d, short_bins(d.n, d.b, d.c));
        RUN(d, long_bins(d.n, d.a, d.b, d.c));
        RUN(d, through_temporary(d.n, d.b, d.c));
        RUN(d, members(d.n, d.b, d.x, d.y, d.z));
        RUN(d, through_helper(d.n, d.b, d.y, d.z));
        RUN(d, whole_rows(d.side, d.b, d.y, d.z));
        RUN(d, mark_seen(d.n, d.c, d.at));
        RUN(d, both_ends(d.n, d.y, d.z, d.at));
        RUN(d, equal_and_opposite(d.side, d.y, d.z));
        RUN(d, polynomial_product(d.side, d.b, d.c));
        RUN(d, two_neighbours(d.n, d.b, d.y, d.z));
        RUN(d, row_and_column_sums(d.side, d.a, d.b, d.c));
        RUN(d, bit_set(d.n, d.a, d.c));
        RUN(d, transposed_sparse(d.side, d.b, d.y, d.z, d.at));
        RUN(d, range_of_each(d.n, d.a, d.b, d.c));
        RUN(d, nearest_and_count(d.n, d.b, d.c, d.x, d.z));
        RUN(d, pooled(d.n, d.a, d.c));
        RUN(d, into_planes(d.n, 3, 2, d.b, d.c));
        RUN(d, asserted_in_disguise(d.n, d.b, d.c, d.y, d.z));
    }
}
