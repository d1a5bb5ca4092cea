// Running sums and maxima, and values that one iteration hands the next but that need no order.
// parallel: running_maximum 16384
// parallel: maximum_in_array 16383
// parallel: suffix_sums 16383
// parallel: first_by_choice 16383
// parallel: first_by_branch 16383
// parallel: chained 16384
// parallel: two_at_once 16384
// parallel: by_pointers 16384
// parallel: largest_fall 16384
// parallel: differences 16384
// parallel: trailing_index 16384
// parallel: previous_downwards 16384
// parallel: changes 16384
// parallel: from_second 16382
// parallel: late_start 16383
// parallel: of_stored_values 16384
#include "../core/parts/arrays.h"

#include <kiln.h>
#include <limits.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

KILN_COMPUTE long running_maximum(int n, int *a, int *c) {
    int r = INT_MIN;
    for (int i = 0; i < n; i++) {
        if (a[i] > r)
            r = a[i];
        c[i] = r;
    }
    return r;
}

KILN_COMPUTE void maximum_in_array(int n, int *a, int *c) {
    c[0] = a[0];
    for (int i = 1; i < n; i++)
        c[i] = MAX(c[i - 1], a[i]);
}

KILN_COMPUTE void suffix_sums(int n, int *a) {
    for (int i = n - 2; i >= 0; i--)
        a[i] += a[i + 1];
}

KILN_COMPUTE void first_by_choice(int n, int *a, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = (i ? c[i - 1] : 0) + a[i];
}

KILN_COMPUTE void first_by_branch(int n, int *a, int *c) {
    for (int i = 0; i < n; i++) {
        if (i == 0)
            c[i] = a[i];
        else
            c[i] = c[i - 1] + a[i];
    }
}

KILN_COMPUTE long chained(int n, int *a, int *c) {
    int s = 0;
    for (int i = 0; i < n; i++)
        c[i] = s += a[i];
    return s;
}

KILN_COMPUTE long two_at_once(int n, int *a, int *b, int *c, float *z) {
    int s = 0;
    long q = 0;
    for (int i = 0; i < n; i++) {
        s += a[i];
        q += b[i];
        c[i] = s;
        z[i] = q;
    }
    return s + q;
}

KILN_COMPUTE long by_pointers(int n, int *a, int *c) {
    int s = 0;
    for (int *p = a, *e = a + n; p < e; p++) {
        s += *p;
        *c++ = s;
    }
    return s;
}

KILN_COMPUTE long largest_fall(int n, int *a) {
    int pk = INT_MIN / 2, d = 0;
    for (int i = 0; i < n; i++) {
        pk = MAX(pk, a[i]);
        d = MAX(d, pk - a[i]);
    }
    return d;
}

KILN_COMPUTE long differences(int n, int *a, int *c) {
    int prev = 0;
    for (int i = 0; i < n; i++) {
        c[i] = a[i] - prev;
        prev = a[i];
    }
    return prev;
}

KILN_COMPUTE long trailing_index(int n, int *a, int *c) {
    int j = n - 1;
    for (int i = 0; i < n; j = i++)
        c[i] = a[i] - a[j];
    return j;
}

KILN_COMPUTE long previous_downwards(int n, int *a, int *c) {
    int prev = 7;
    for (int *p = a + n; p > a;) {
        --p;
        c[p - a] = prev;
        prev = *p;
    }
    return prev;
}

KILN_COMPUTE long changes(int n, int *b, int *c) {
    int prev = 7, k = 0;
    for (int i = 0; i < n; i++) {
        if (b[i] / 50 != prev)
            c[k++] = i;
        prev = b[i] / 50;
    }
    return k;
}

KILN_COMPUTE long from_second(int n, int *a, int *c) {
    int i;
    for (i = 1; i < n; i++)
        c[i] = i > 1 ? c[i - 1] + a[i] : i >= 1;
    return i;
}

KILN_COMPUTE long late_start(int n, int *a, int *c) {
    int s = 0;
    for (int i = 0; i < n; i++) {
        if (!i)
            s = 100;
        s += a[i];
        c[i] = s;
    }
    return s;
}

KILN_COMPUTE long of_stored_values(int n, int *a, int *b, int *c) {
    int s = 0;
    for (int i = 0; i < n; i++) {
        a[i] = b[i] * 2;
        s += a[i];
        c[i] = s;
    }
    return s;
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        SHOW(d, running_maximum(d.n, d.a, d.c));
        RUN(d, maximum_in_array(d.n, d.a, d.c));
        RUN(d, suffix_sums(d.n, d.a));
        RUN(d, first_by_choice(d.n, d.a, d.c));
        RUN(d, first_by_branch(d.n, d.a, d.c));
        SHOW(d, chained(d.n, d.a, d.c));
        SHOW(d, two_at_once(d.n, d.a, d.b, d.c, d.z));
        SHOW(d, by_pointers(d.n, d.a, d.c));
        SHOW(d, largest_fall(d.n, d.a));
        SHOW(d, differences(d.n, d.a, d.c));
        SHOW(d, trailing_index(d.n, d.a, d.c));
        SHOW(d, previous_downwards(d.n, d.a, d.c));
        SHOW(d, changes(d.n, d.b, d.c));
        SHOW(d, from_second(d.n, d.a, d.c));
        SHOW(d, late_start(d.n, d.a, d.c));
        SHOW(d, of_stored_values(d.n, d.a, d.b, d.c));
    }
}
