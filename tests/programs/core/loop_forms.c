// Loops in either direction, with any step and type of counter, and what their counters hold afterwards.
// parallel: downwards 16384
// parallel: unsigned_downwards 16384
// parallel: count_down 16384
// parallel: to_end_pointer 16384
// parallel: pointer_downwards 16384
// parallel: tested_last 16384
// parallel: byte_counter 128
// parallel: variable_step 1821
// parallel: from_both_ends 8192
// parallel: inner_counters 16256
// parallel: empty_inner_loop 16384
// parallel: from_one 16384
// parallel: negative_stride 16384
// parallel: unrolled_by_hand 4096
// parallel: leading_break 16384
// parallel: root_bound 128
// parallel: real_bound 8192
// parallel: down_by_three 5462
// parallel: up_by_five 3277
// parallel: shrinking_bound 8192
// parallel: step_in_each_branch 16384
// parallel: wrapping_byte 16384
#include "parts/arrays.h"

#include <kiln.h>
#include <math.h>

KILN_COMPUTE void downwards(int n, int *a, int *c) {
    for (int i = n - 1; i >= 0; i--)
        c[i] = a[i] + i;
}

KILN_COMPUTE void unsigned_downwards(int n, int *a, int *c) {
    for (size_t i = n; i-- > 0;)
        c[i] = a[i] + i;
}

KILN_COMPUTE long count_down(int n, int *a, int *c) {
    while (n--)
        *c++ = *a++ * 2;
    return n;
}

KILN_COMPUTE void to_end_pointer(int n, int *a, int *c) {
    int *e = a + n;
    for (int *p = a; p != e; ++p, ++c)
        *c = *p + 1;
}

KILN_COMPUTE long pointer_downwards(int n, int *a) {
    int *p = a + n;
    while (p > a)
        *--p += 1;
    return p - a;
}

KILN_COMPUTE long tested_last(int n, int *a, int *c) {
    int i = 0;
    if (n > 0)
        do {
            c[i] = a[i] * 3;
        } while (++i < n);
    return i;
}

KILN_COMPUTE long byte_counter(int side, int *a, int *c) {
    unsigned char i;
    for (i = 0; i < side; i++)
        c[i] = a[i] + 1;
    return i;
}

KILN_COMPUTE long variable_step(int n, int side, int *a, int *c) {
    int i, s = side / 16 + 1;
    for (i = 0; i < n; i += s)
        c[i] = a[i] + 1;
    return i;
}

KILN_COMPUTE long from_both_ends(int n, int *a) {
    int i, j;
    for (i = 0, j = n - 1; i < j; i++, j--) {
        int t = a[i];
        a[i] = a[j];
        a[j] = t;
    }
    return i * 100000L + j;
}

KILN_COMPUTE long inner_counters(int side, int *c) {
    int i, j = -7, k = -9;
    for (i = 0; i < side; i++)
        for (j = 0; j < side - 1; j++)
            for (k = 0; k < j; k++)
                c[i * side + j] += k;
    return i * 1000000L + j * 1000 + k;
}

KILN_COMPUTE long empty_inner_loop(int n, int side, int *c) {
    int i, j = -7;
    for (i = 0; i < n; i++)
        for (j = 5; j < side - 200; j++)
            c[i] += j;
    return i * 1000L + j;
}

KILN_COMPUTE long from_one(int n, int *a, int *c) {
    long i;
    for (i = 1; i <= n; i++)
        c[i - 1] = a[n - i];
    return i;
}

KILN_COMPUTE long negative_stride(int n, int *a, int *c) {
    int increment = -1, k = increment < 0 ? (1 - n) * increment : 0;
    for (int i = 0; i < n; i++, k += increment)
        c[i] += a[k];
    return k;
}

KILN_COMPUTE long unrolled_by_hand(int n, int *a, int *c) {
    int i;
    for (i = 0; i + 3 < n; i += 4) {
        c[i] = a[i];
        c[i + 1] = a[i + 1];
        c[i + 2] = a[i + 2];
        c[i + 3] = a[i + 3];
    }
    for (; i < n; i++)
        c[i] = -a[i];
    return i;
}

KILN_COMPUTE long leading_break(int n, int *a, int *c) {
    int i = 0;
    for (;;) {
        if (i >= n)
            break;
        c[i] = a[i] + 1;
        i++;
    }
    return i;
}

KILN_COMPUTE void root_bound(int n, float *x, float *z) {
    for (int i = 0; i < (int)sqrt(n); i++)
        z[i] = x[i] + 1;
}

KILN_COMPUTE void real_bound(int n, float *x, float *z) {
    for (int i = 0; i < n * 0.5; i++)
        z[i] = x[i] + 1;
}

KILN_COMPUTE void down_by_three(int n, int *c) {
    for (int i = n - 1; i >= 0; i -= 3)
        c[i] += i;
}

KILN_COMPUTE void up_by_five(int n, int *c) {
    for (int i = 0; i < n; i += 5)
        c[i] = i;
}

KILN_COMPUTE long shrinking_bound(int n, int *a, int *c) {
    int i;
    for (i = 0; i < n; i++) {
        c[i] = a[i];
        n--;
    }
    return i * 100000L + n;
}

KILN_COMPUTE long step_in_each_branch(int n, int *b, int *c) {
    int i = 0;
    while (i < n) {
        if (b[i] > 50) {
            i++;
            continue;
        }
        c[i] = 1;
        i++;
    }
    return i;
}

KILN_COMPUTE long wrapping_byte(int n, int *a, int *c) {
    unsigned char k = 250;
    for (int i = 0; i < n; i++) {
        c[i] = a[k];
        k += 3;
    }
    return k;
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        RUN(d, downwards(d.n, d.a, d.c));
        RUN(d, unsigned_downwards(d.n, d.a, d.c));
        SHOW(d, count_down(d.n, d.a, d.c));
        RUN(d, to_end_pointer(d.n, d.a, d.c));
        SHOW(d, pointer_downwards(d.n, d.a));
        SHOW(d, tested_last(d.n, d.a, d.c));
        SHOW(d, byte_counter(d.side, d.a, d.c));
        SHOW(d, variable_step(d.n, d.side, d.a, d.c));
        SHOW(d, from_both_ends(d.n, d.a));
        SHOW(d, inner_counters(d.side, d.c));
        SHOW(d, empty_inner_loop(d.n, d.side, d.c));
        SHOW(d, from_one(d.n, d.a, d.c));
        SHOW(d, negative_stride(d.n, d.a, d.c));
        SHOW(d, unrolled_by_hand(d.n, d.a, d.c));
        SHOW(d, leading_break(d.n, d.a, d.c));
        RUN(d, root_bound(d.n, d.x, d.z));
        RUN(d, real_bound(d.n, d.x, d.z));
        RUN(d, down_by_three(d.n, d.c));
        RUN(d, up_by_five(d.n, d.c));
        SHOW(d, shrinking_bound(d.n, d.a, d.c));
        SHOW(d, step_in_each_branch(d.n, d.b, d.c));
        SHOW(d, wrapping_byte(d.n, d.a, d.c));
    }
}
