// What C never evaluates must not trap, fault or store: the work of empty loops, false guards and short circuits.
// parallel: divide_if_any 16384
// parallel: division_in_scan 16383
// parallel: null_total 16384
// parallel: null_struct 16384
// parallel: read_only_flag 16384
// parallel: read_only_repair 16384
// parallel: sentinel_indexes 16384
// parallel: unread_indexes 16384
// parallel: checked_divisor 16384
// parallel: guard_set_by_scan 16384
// warning: next iteration
#include "parts/arrays.h"

#include <kiln.h>
#include <limits.h>

typedef struct {
    int n, k;
    int *p, *q;
} Span;

KILN_COMPUTE void divide_if_any(int n, int side, int *b, int *c) {
    for (int i = 0; i < n; i++)
        c[side / n] += b[i];
}

KILN_COMPUTE void guarded_division(int n, int side, int *a, int *b, int *c) {
    int d = side - 128;
    for (int i = 0; i < n; i++) {
        if (d)
            c[100 / d & 7] = a[i];
        b[i]++;
    }
}

KILN_COMPUTE void division_in_scan(int n, int side, int *a) {
    for (int i = 1; i < n; i++)
        a[i + side / n] += a[i - 1 + side / n];
}

KILN_COMPUTE void null_total(int n, int side, int *a, int *b, int *c) {
    int *p = side == 128 ? NULL : b;
    for (int i = 0; i < n; i++) {
        c[i] = a[i];
        if (p)
            *p += a[i];
    }
}

KILN_COMPUTE void null_struct(int n, int side, int *a, int *b, int *c) {
    Span *s = NULL, t = {3, 0, b, b};
    if (side != 128)
        s = &t;
    for (int i = 0; i < n; i++) {
        c[i] = a[i];
        if (s)
            s->p[s->n] += a[i];
    }
}

KILN_COMPUTE void read_only_flag(int n, int *a, int *c, int *at) {
    for (int i = 0; i < n; i++) {
        c[i] = a[i];
        if (a[i] > 5000)
            at[0] = 1;
    }
}

KILN_COMPUTE void read_only_repair(int n, int *c, int *at) {
    for (int i = 0; i < n; i++) {
        if (at[i] < 0)
            at[i] = 1;
        c[i] = at[i];
    }
}

KILN_COMPUTE long null_after_false(int n, int side, int *b) {
    int s = 1;
    int *p = side == 128 ? NULL : b;
    if (!p)
        s = 0;
    for (int i = 0; i < n; i++)
        s = s && p[i] < 100;
    return s;
}

KILN_COMPUTE long found_before_the_end(int n, int *a) {
    int s = 0;
    a[n / 2] = 0;
    for (int i = 0; i < 2 * n; i++)
        s = s || a[i] == 0;
    return s;
}

KILN_COMPUTE long zero_after_true(int n, int *b) {
    int s = 0;
    b[0] = 1;
    for (int i = 0; i < n; i++)
        s = s || 100 / b[i] > 20; /* here */
    return s;
}

KILN_COMPUTE void sentinel_indexes(int n, int *a, int *b, int *c, int *at) {
    for (int i = 0; i < n; i++)
        b[i] = b[i] < 10 ? -1 : b[i] > 95 ? INT_MAX : at[i];
    for (int i = 0; i < n; i++)
        if (b[i] >= 0 && b[i] != INT_MAX)
            c[i] = a[b[i]];
}

KILN_COMPUTE void unread_indexes(int n, int *a, int *b, int *c, float *y, int *at) {
    for (int i = 0; i < n; i++)
        b[i] = y[i] > 8 ? at[i] : INT_MAX;
    for (int i = 0; i < n; i++)
        if (y[i] > 8)
            c[i] = a[at[b[i]]];
}

KILN_COMPUTE void checked_divisor(int n, int side, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = b[i] ? a[i] / b[i] : side > 200 ? 5 / (side - side % 256) : 0;
}

/* Where `out` is one ahead of `flags`, each store switches off the next iteration's read. */
KILN_COMPUTE long guard_set_by_scan(int n, const int *a, const int *flags, int *out) {
    unsigned running = 1;
    for (int i = 0; i < n; i++) {
        out[i] = running;
        if (flags[i] == 0)
            running += a[i];
    }
    return running;
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        SHOW(d, guard_set_by_scan(d.n, d.a, d.b, d.c));
        SHOW(d,
             (memset(d.b, 0, LENGTH * sizeof *d.b), guard_set_by_scan(d.n - 1, blocks.at + LENGTH - 1, d.b, d.b + 1)));
        RUN(d, divide_if_any(d.n, d.side, d.b, d.c));
        RUN(d, guarded_division(d.n, d.side, d.a, d.b, d.c));
        RUN(d, division_in_scan(d.n, d.side, d.a));
        RUN(d, null_total(d.n, d.side, d.a, d.b, d.c));
        RUN(d, null_struct(d.n, d.side, d.a, d.b, d.c));
        RUN(d, read_only_flag(d.n, d.a, d.c, d.at));
        RUN(d, read_only_repair(d.n, d.c, d.at));
        SHOW(d, null_after_false(d.n, d.side, d.b));
        SHOW(d, found_before_the_end(d.n, d.a));
        SHOW(d, zero_after_true(d.n, d.b));
        RUN(d, sentinel_indexes(d.n, d.a, d.b, d.c, d.at));
        RUN(d, unread_indexes(d.n, d.a, d.b, d.c, d.y, d.at));
        RUN(d, checked_divisor(d.n, d.side, d.a, d.b, d.c));
    }
}
