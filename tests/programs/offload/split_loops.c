// Loops that are split between their statements, and several statements that come from one macro.
// parallel: reads_previous_result 16383
// parallel: reads_before_it_writes 16383
// parallel: hash_after_map 16384
// parallel: hash_before_map 16384
// parallel: hash_of_mirror 16384
// parallel: global_recurrence 16384
// parallel: two_row_passes 16384
// parallel: time_loop_of_maps 16384
// parallel: macro_with_sum 16384
// parallel: macro_with_break 16384
// parallel: macro_with_swap 16383
// parallel: macro_with_local 600
// parallel: previous_then_cleared 16384
// warning: next iteration
#include "../core/parts/arrays.h"

#include <kiln.h>

static int shared;

#define AS_ONE(s)                                                                                                      \
    do {                                                                                                               \
        s                                                                                                              \
    } while (0)

KILN_COMPUTE void reads_previous_result(int n, int *a, int *b, int *c) {
    for (int i = 1; i < n; i++) {
        b[i] = a[i] / 2;
        c[i] = b[i - 1] + 1;
    }
}

KILN_COMPUTE void reads_before_it_writes(int n, int *a, int *b, int *c) {
    for (int i = 1; i < n; i++) {
        c[i] = b[i - 1] + 1;
        b[i] = a[i] / 2;
    }
}

KILN_COMPUTE long hash_after_map(int n, int *a, int *c) {
    unsigned h = 0;
    for (int i = 0; i < n; i++) {
        c[i] = a[i] * 2;
        h = h * 31 + c[i]; /* here */
    }
    return h;
}

KILN_COMPUTE long hash_before_map(int n, int *a, int *c, float *x, float *z) {
    unsigned h = 0;
    for (int i = 0; i < n; i++) {
        h = h * 31 + a[i]; /* here */
        c[i] = h & 255;
        z[i] = x[i] * 2;
    }
    return h;
}

KILN_COMPUTE long hash_of_mirror(int n, int *a, int *c) {
    unsigned h = 0;
    for (int i = 0; i < n; i++) {
        c[i] = a[i] * 2;
        h = h * 31 + a[n - 1 - i]; /* here */
    }
    return h;
}

KILN_COMPUTE long global_recurrence(int n, int *a, int *b, int *c, float *x, float *z) {
    shared = 0;
    for (int i = 0; i < n; i++) {
        c[i] = a[i] + shared;
        shared = (shared * 3 + b[i]) % 100; /* here */
        z[i] = x[i];
    }
    return shared;
}

KILN_COMPUTE void two_row_passes(int side, int *a, int *c) {
    for (int i = 0; i < side; i++) {
        int *p = c + i * side, t = a[i];
        for (int j = 0; j < side; j++)
            p[j] = t;
        t = p[0] + 1;
        for (int j = 0; j < side; j++)
            *p++ += t;
    }
}

KILN_COMPUTE void time_loop_of_maps(int n, int *a, int *b) {
    for (int t = 0; t < 3; t++) {
        for (int i = 0; i < n; i++)
            b[i] += a[i];
        for (int i = 0; i < n; i++)
            a[i] = b[i] % 100;
    }
}

KILN_COMPUTE long macro_with_sum(int n, int *a, int *c) {
    long s = 0;
    int k;
    AS_ONE(for (int i = 0; i < n; i++) s += a[i]; k = s & 7; for (int i = 0; i < n; i++) c[i] = a[i] + k; c[0] = c[1];);
    return s + k;
}

KILN_COMPUTE long macro_with_break(int n, int *a) {
    int k = 0;
    AS_ONE(for (int t = 0; t < 5; t++) {
        for (int i = 0; i < n; i++)
            a[i] += t;
        if (a[0] > 500)
            break;
        k += a[1];
    });
    return k;
}

KILN_COMPUTE void macro_with_swap(int n, int *a, int *b) {
    AS_ONE(int *p = a; int *q = b; for (int t = 0; t < 5; t++) {
        for (int i = 1; i < n; i++)
            q[i] = p[i - 1];
        int *w = p;
        p = q;
        q = w;
    });
}

KILN_COMPUTE long macro_with_local(int *a, int *c) {
    int t[600];
    AS_ONE(for (int i = 0; i < 600; i++) t[i] = a[i]; t[3] = t[4]; for (int i = 0; i < 600; i++) c[i] = t[599 - i];
           shared = t[7];);
    return t[9] + shared;
}

KILN_COMPUTE long previous_then_cleared(int n, int *a, int *c) {
    int prev = 0;
    for (int i = 0; i < n; i++) {
        c[i] = prev;
        prev = a[i];
        a[i] = 0;
    }
    return prev;
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        RUN(d, reads_previous_result(d.n, d.a, d.b, d.c));
        RUN(d, reads_before_it_writes(d.n, d.a, d.b, d.c));
        SHOW(d, hash_after_map(d.n, d.a, d.c));
        SHOW(d, hash_before_map(d.n, d.a, d.c, d.x, d.z));
        SHOW(d, hash_of_mirror(d.n, d.a, d.c));
        SHOW(d, global_recurrence(d.n, d.a, d.b, d.c, d.x, d.z));
        RUN(d, two_row_passes(d.side, d.a, d.c));
        RUN(d, time_loop_of_maps(d.n, d.a, d.b));
        SHOW(d, macro_with_sum(d.n, d.a, d.c));
        SHOW(d, macro_with_break(d.n, d.a));
        RUN(d, macro_with_swap(d.n, d.a, d.b));
        SHOW(d, macro_with_local(d.a, d.c));
        SHOW(d, previous_then_cleared(d.n, d.a, d.c));
    }
}
