// Loops that only look parallel. Each must give C's result, by keeping its order or by some sound rewriting.
// serial: shift_down
// serial: subtract_first
// serial: overwritten_bound
// serial: masked_store
// serial: wrapping_store
// serial: sometimes_set
// serial: partly_set_scratch
// serial: histogram_of_itself
// serial: two_operators
// serial: truncating_bins
// serial: narrowing_sum
// serial: maximum_of_another
// serial: two_stale_updates
// serial: masked_restart
// serial: least_and_greatest_meet
// serial: branchless_reads_back
// parallel: count_changes 16384
// parallel: count_and_turn 16384
// warning: another iteration
// warning: next iteration
#include "parts/arrays.h"

#include <kiln.h>
#include <math.h>

static int used;

KILN_COMPUTE void shift_down(int n, int *a) {
    for (int i = 0; i < n - 1; i++)
        a[i] = a[i + 1]; /* here */
}

KILN_COMPUTE void subtract_first(int n, int *a) {
    for (int i = 0; i < n; i++)
        a[i] -= a[0]; /* here */
}

KILN_COMPUTE void subtract_middle(int n, int side, int *a) {
    for (int i = 0; i < n; i++)
        a[i] -= a[side];
}

KILN_COMPUTE void stride_of_zero(int n, int side, int *a, int *c) {
    int increment = side / 1000;
    for (int i = 0; i < n; i++)
        c[i * increment] = a[i] + c[i * increment] / 2;
}

KILN_COMPUTE void overwritten_bound(int n, int *b) {
    b[3] = n;
    for (int i = 0; i < b[3]; i++)
        b[i] = 2; /* here */
}

KILN_COMPUTE long aliased_bound(int n, int side, int *c) {
    used = n;
    int *p = side == 47 ? &used : c;
    for (int i = 0; i < used; i++)
        p[i * (side != 47)] = 3;
    return used;
}

KILN_COMPUTE void overlapping_rows(int side, int *a, int *c) {
    int ld = side - 1;
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++)
            c[i * ld + j] = c[i * ld + j] / 2 + a[i * side + j];
}

KILN_COMPUTE void past_the_row(int side, int *a) {
    for (int i = 0; i < side - 1; i++)
        for (int j = 0; j < side; j++)
            a[i * side + j] = a[i * side + j + 1] / 2 + 1;
}

KILN_COMPUTE void end_of_previous_row(int side, int *a) {
    for (int i = 1; i < side; i++) {
        a[i * side + side - 1] = a[i * side - 1] + 1;
    }
}

KILN_COMPUTE void masked_store(int n, int *a, int *c) {
    for (int i = 0; i < n; i++)
        c[i & 1023] = a[i] + c[i & 1023] / 2; /* here */
}

KILN_COMPUTE long wrapping_store(int n, int *a, int *c) {
    unsigned char k = 0;
    for (int i = 0; i < n; i++)
        c[k++] = a[i]; /* here */
    return k;
}

KILN_COMPUTE long sometimes_set(int n, int *a, int *b, int *c) {
    int t = 5;
    for (int i = 0; i < n; i++) {
        if (b[i] > 50)
            t = a[i]; /* here */
        c[i] = t;
    }
    return t;
}

KILN_COMPUTE void partly_set_scratch(int n, int *a, int *b, int *c) {
    int t[4] = {1, 2, 3, 4};
    for (int i = 0; i < n; i++) {
        t[b[i] & 3] = a[i]; /* here */
        c[i] = t[0];
    }
}

KILN_COMPUTE void histogram_of_itself(int n, int *b) {
    for (int i = 0; i < n; i++)
        b[b[i] & 127]++; /* here */
}

KILN_COMPUTE void two_operators(int n, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        if (i & 1)
            c[b[i]] += 3; /* here */
        else
            c[b[i]] ^= 5;
    }
}

KILN_COMPUTE void truncating_bins(int n, int *b, int *c, float *x) {
    for (int i = 0; i < n; i++)
        c[b[i]] += x[i] * 0.3f; /* here */
}

KILN_COMPUTE long narrowing_sum(int n, int *b) {
    int s = 1;
    for (int i = 0; i < n; i++)
        s = (short)(s + b[i] * 9); /* here */
    return s;
}

KILN_COMPUTE long maximum_of_another(int n, int *a, int *b) {
    int s = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > s)
            s = b[i]; /* here */
    return s;
}

KILN_COMPUTE long differences_in_place(int n, int *a) {
    int prev = 0;
    for (int i = 0; i < n; i++) {
        int t = a[i];
        a[i] = t - prev;
        prev = t; /* here */
    }
    return prev;
}

KILN_COMPUTE void two_stale_updates(int n, int *b, int *c) {
    for (int i = 0; i < n / 2; i++) {
        int p = b[2 * i], q = b[2 * i + 1], s = c[p], t = c[q];
        c[p] = s + 1; /* here */
        c[q] = t + 1;
    }
}

KILN_COMPUTE long negative_lengths(int n, int *b, int *c) {
    int k = 0;
    for (int i = 0; i < n / 100; i++) {
        for (int j = 0; j < b[i] - 20; j++)
            c[k + j + 2000] = i;
        k += b[i] - 20;
    }
    return k;
}

KILN_COMPUTE void cell_among_rows(int side, int *a) {
    int k = side / 8;
    for (int i = 0; i < k; i++)
        for (int j = 1; j < k - 1; j++) {
            a[i < 2 ? 2 - i : i - 2]++; /* here */
            a[i * (k + 1) + j] = j;
        }
}

KILN_COMPUTE long count_changes(int n, int *a) {
    int changes = 0;
    for (int i = 0; i < n; i++) {
        int old = a[i];
        a[i] = old / 3 * 3;
        changes += a[i] != old;
    }
    return changes;
}

KILN_COMPUTE void step_by_change(int n, const int *a, int *b, int *c) {
    for (int i = 0; i < n - 1; i++) {
        int old = a[i];
        c[i] = old + (b[i] & 1);
        b[i] += a[i] == old ? 0 : 100;
    }
}

typedef struct {
    int x, y;
} Point;

KILN_COMPUTE void count_and_turn(int n, const int *at, int *b, Point *p) {
    for (int i = 0; i < n; i++) {
        int k = at[i] & 15, count = b[k];
        b[k] = count + 1;
        p[i] = (Point){p[i].x + p[i].y, p[i].y - p[i].x};
    }
}

static long turn_points(int n, const int *at, int *b) {
    static Point points[LENGTH];
    long sum = 0;
    for (int i = 0; i < n; i++)
        points[i] = (Point){i, 3 * i + 1};
    count_and_turn(n, at, b, points);
    for (int i = 0; i < n; i++)
        sum += points[i].y;
    return sum;
}

KILN_COMPUTE long masked_restart(int n, const int *b, const float *x) {
    float least = 1000;
    for (int i = 0; i < n; i++) {
        float value = b[i] > 50 ? x[i] + (float)i : NAN;
        if (b[i] > 50 && !(value >= least))
            least = value; /* here */
    }
    return (long)least;
}

KILN_COMPUTE void addressed_counter(int n, int *a, int *b) {
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 3; k++)
            b[k] += *(a[i] & 1 ? &k : &a[i]); /* here */
}

KILN_COMPUTE void least_and_greatest_meet(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        if (a[i] < c[b[i]])
            c[b[i]] = a[i]; /* here */
        if (a[i] > c[b[i] + 1])
            c[b[i] + 1] = a[i];
    }
}

KILN_COMPUTE long branchless_reads_back(int n, int *b, int *c) {
    int k = 0;
    for (int i = 0; i < n; i++) {
        c[k] = c[k] / 2 + i; /* here */
        k += b[i] > 50;
    }
    return k;
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        RUN(d, shift_down(d.n, d.a));
        RUN(d, subtract_first(d.n, d.a));
        RUN(d, subtract_middle(d.n, d.side, d.a));
        RUN(d, stride_of_zero(d.n, d.side, d.a, d.c));
        RUN(d, overwritten_bound(d.n, d.b));
        SHOW(d, aliased_bound(d.n, d.side, d.c));
        RUN(d, overlapping_rows(d.side, d.a, d.c));
        RUN(d, past_the_row(d.side, d.a));
        RUN(d, end_of_previous_row(d.side, d.a));
        RUN(d, masked_store(d.n, d.a, d.c));
        SHOW(d, wrapping_store(d.n, d.a, d.c));
        SHOW(d, sometimes_set(d.n, d.a, d.b, d.c));
        RUN(d, partly_set_scratch(d.n, d.a, d.b, d.c));
        RUN(d, histogram_of_itself(d.n, d.b));
        RUN(d, two_operators(d.n, d.b, d.c));
        RUN(d, truncating_bins(d.n, d.b, d.c, d.x));
        SHOW(d, narrowing_sum(d.n, d.b));
        SHOW(d, maximum_of_another(d.n, d.a, d.b));
        SHOW(d, differences_in_place(d.n, d.a));
        RUN(d, two_stale_updates(d.n, d.b, d.c));
        SHOW(d, negative_lengths(d.n, d.b, d.c));
        RUN(d, cell_among_rows(d.side, d.a));
        SHOW(d, count_changes(d.n, d.a));
        RUN(d, step_by_change(d.n, d.a, d.b, d.c));
        SHOW(d, turn_points(d.n, d.at, d.b));
        SHOW(d, masked_restart(d.n, d.b, d.x));
        RUN(d, addressed_counter(d.n, d.a, d.b));
        RUN(d, least_and_greatest_meet(d.n, d.a, d.b, d.c));
        SHOW(d, branchless_reads_back(d.n, d.b, d.c));
    }
}
