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
// serial: largest_divisor
// serial: largest_marked
// serial: restart_in_a_temporary
// parallel: last_in_last_row 128
// parallel: sums_from_row_start 128
// parallel: weight_after_each_row 1024
// parallel: subtract_pivots 128
// parallel: bins_of_each_row 128
// parallel: sum_if_divisible 16384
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

KILN_COMPUTE long largest_divisor(int n, const int *b) {
    int largest = 0;
    for (int i = 0; i < n; i++)
        if (b[i] / 90 * b[i] > largest && 4700 % (b[i] / 90 * b[i]) == 0)
            largest = b[i] / 90 * b[i]; /* here */
    return largest;
}

KILN_COMPUTE long largest_marked(int n, const int *a, const int *b) {
    int largest = -1;
    for (int i = 0; i < n; i++)
        if (a[i] > largest && b[a[i]] & 1)
            largest = a[i]; /* here */
    return largest;
}

KILN_COMPUTE long restart_in_a_temporary(int n, const int *b, const float *x) {
    float least = 1000;
    for (int i = 0; i < n; i++) {
        float value = b[i] > 50 ? x[i] + (float)i : NAN, lesser = least < value ? least : value;
        if (b[i] > 50)
            least = lesser; /* here */
    }
    return (long)least;
}

KILN_COMPUTE long last_in_last_row(int side, const int *b) {
    int column = 0;
    for (int i = 0; i < side; i++) {
        column = -1;
        for (int j = 0; j < side; j++)
            if (b[i * side + j] < 10)
                column = j;
    }
    return column;
}

KILN_COMPUTE long sums_from_row_start(int side, const int *b, int *c) {
    int sum = 0;
    for (int i = 0; i < side; i++) {
        int start = sum;
        for (int j = 0; j < side; j++) {
            sum += b[i * side + j];
            c[i * side + j] = sum - start;
        }
    }
    return sum;
}

KILN_COMPUTE long weight_after_each_row(int side, const int *b, int *c) {
    int total = 0, rows = side / 4;
    for (int i = 0; i < rows; i++) {
        int weight = b[i];
        for (int j = 0; j < rows; j++) {
            for (int k = 0; k < side / 8; k++)
                c[(i * rows + j) * (side / 8) + k] = k;
            total += weight;
        }
    }
    return total;
}

KILN_COMPUTE void subtract_pivots(int side, int *a) {
    for (int i = 0; i < side; i++) {
        int pivot = a[i * side];
        KILN_PARALLEL
        for (int j = 0; j < side; j++)
            a[i * side + j] -= pivot;
    }
}

KILN_COMPUTE void bins_of_each_row(int side, const int *b, int *c) {
    for (int i = 0; i < side; i++) {
        KILN_PARALLEL
        for (int j = 0; j < side; j++)
            c[4 * i + (b[i * side + j] & 3)]++;
    }
}

static int slot_of(int key, int width) { return key / width; }

KILN_COMPUTE void sum_if_divisible(int n, int width, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        b[i] += i;
        if (width)
            c[slot_of(8, width)] += b[i] & 7;
    }
}

KILN_COMPUTE void steps_back_by_wrapping(int n, const unsigned *steps, const int *b, int *c) {
    unsigned at = 5000;
    for (int i = 0; i < n / 4096; i++) {
        at += steps[i];
        c[i] = b[at];
    }
}

KILN_COMPUTE void signed_sum_of_unsigned(int n, unsigned step, const int *b, int *c) {
    int at = n - 1;
    for (int i = 0; i < n; i++) {
        c[i] = b[at];
        at += step;
    }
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
        SHOW(d, largest_divisor(d.n, d.b));
        SHOW(d, largest_marked(d.n, d.a, d.b));
        SHOW(d, restart_in_a_temporary(d.n, d.b, d.x));
        SHOW(d, last_in_last_row(d.side, d.b));
        SHOW(d, sums_from_row_start(d.side, d.b, d.c));
        SHOW(d, weight_after_each_row(d.side, d.b, d.c));
        RUN(d, subtract_pivots(d.side, d.a));
        RUN(d, bins_of_each_row(d.side, d.b, d.c));
        RUN(d, sum_if_divisible(d.n, d.side & 1, d.b, d.c));
        RUN(d, steps_back_by_wrapping(d.n, (const unsigned[]){9000, -13000u, 7000, -2000u}, d.b, d.c));
        RUN(d, signed_sum_of_unsigned(d.n, -1u, d.b, d.c));
    }
}
