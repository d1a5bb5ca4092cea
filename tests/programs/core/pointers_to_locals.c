// A local variable that is reached both by name and through a pointer is one object, on the host and in kernels.
// parallel: sum_by_name 16384
// parallel: sum_by_pointer 16384
// parallel: filled_by_pointer 16384
// parallel: filled_by_name 16384
// parallel: patched_between_nests 16384
// parallel: struct_by_pointer 16384
// parallel: struct_in_helpers 16384
// parallel: aliased_counter 16384
// parallel: swapped_arrays 600
// parallel: literal_bins 16384
// parallel: copied_struct 600
// parallel: last_scratch 16384
// parallel: last_pointer 16384
// parallel: last_struct 16384
// parallel: into_the_row_before 16384
#include "parts/arrays.h"

#include <kiln.h>

typedef struct {
    int n, k;
    int *p, *q;
} Span;

static int get(const Span *s) { return s->k; }

static void init(Span *s, int n, int *p) {
    s->n = n;
    s->k = 0;
    s->p = p;
    s->q = p;
}

KILN_COMPUTE long sum_by_name(int n, int *a) {
    int s = 0, *p = &s;
    for (int i = 0; i < n; i++)
        s += a[i];
    return *p;
}

KILN_COMPUTE long sum_by_pointer(int n, int *a) {
    int s = 0, *p = &s;
    for (int i = 0; i < n; i++)
        *p += a[i];
    return s;
}

KILN_COMPUTE long filled_by_pointer(int n, int *a) {
    int t[16384], *p = t;
    t[0] = 0;
    for (int i = 0; i < n; i++)
        p[i] = a[i];
    return t[0];
}

KILN_COMPUTE long filled_by_name(int n, int *a) {
    int t[16384], *p = t;
    t[0] = 0;
    for (int i = 0; i < n; i++)
        t[i] = a[i];
    return p[0];
}

KILN_COMPUTE void patched_between_nests(int n, int *a, int *c) {
    int t[16384], *p = t;
    for (int i = 0; i < n; i++)
        p[i] = a[i];
    t[1] = 9;
    for (int i = 0; i < n; i++)
        c[i] = p[i];
}

KILN_COMPUTE void aliased_temporary(int n, int *a, int *c) {
    int s = 0, *p = &s;
    for (int i = 0; i < n; i++) {
        s = a[i];
        c[i] = *p;
    }
}

KILN_COMPUTE long struct_by_pointer(int n, int *a, int *b) {
    Span st = {n, 0, a, b}, *s = &st;
    for (int i = 0; i < st.n; i++)
        s->k += s->p[i];
    return st.k;
}

KILN_COMPUTE long struct_in_helpers(int n, int *a) {
    Span st;
    init(&st, n, a);
    for (int i = 0; i < st.n; i++)
        st.k += st.p[i];
    return get(&st);
}

KILN_COMPUTE void aliased_scratch(int n, int *a, int *b, int *c) {
    int t[4], *p = t;
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 4; k++)
            t[k] = a[i] + k;
        c[i] = p[b[i] & 3];
    }
}

KILN_COMPUTE void changed_between_nests(int n, int side, int *c) {
    int k = side, *p = &k;
    for (int r = 0; r < 3; r++) {
        for (int i = 0; i < n; i++)
            c[i] += *p;
        k++;
    }
}

KILN_COMPUTE long aliased_counter(int n, int *c) {
    int i, *p = &i;
    for (i = 0; i < n; i++)
        c[i] = 1;
    return *p;
}

KILN_COMPUTE long swapped_arrays(int *a) {
    int u[600], v[600], *p = u, *q = v;
    for (int i = 0; i < 600; i++)
        u[i] = v[i] = a[i];
    for (int t = 0; t < 5; t++) {
        for (int i = 1; i < 599; i++)
            q[i] = p[i - 1] + p[i + 1];
        int *w = p;
        p = q;
        q = w;
    }
    return u[7] * 1000 + v[9];
}

KILN_COMPUTE long literal_bins(int n, int *b) {
    int *p = (int[]){1, 2, 3, 4};
    for (int i = 0; i < n; i++)
        p[b[i] & 3]++;
    return p[2];
}

KILN_COMPUTE long copied_struct(int *a, int *c) {
    struct {
        int t[600];
        int k;
    } s;
    s.k = 3;
    for (int i = 0; i < 600; i++)
        s.t[i] = a[i] + s.k;
    __typeof__(s) r = s;
    for (int i = 0; i < 600; i++)
        c[i] = r.t[599 - i];
    return r.t[5];
}

KILN_COMPUTE long last_scratch(int n, int *a, int *c) {
    int t[2] = {0, 0}, *p = t;
    for (int i = 0; i < n; i++) {
        t[0] = a[i];
        c[i] = t[0];
    }
    return *p;
}

KILN_COMPUTE long last_pointer(int n, int *a, int *c) {
    int *p = c;
    for (int i = 0; i < n; i++) {
        p = a + i;
        *p += 1;
    }
    *p = 77;
    return n > 0 ? p - a : p - c;
}

KILN_COMPUTE long last_struct(int n, int *a, int *b, int *c) {
    Span s = {0};
    for (int i = 0; i < n; i++) {
        s.n = a[i];
        s.p = b + i;
        c[i] = *s.p + s.n;
    }
    return s.n + (s.p ? s.p - b : 0);
}

KILN_COMPUTE void into_the_row_before(int n, int *a, int *b) {
    for (int i = 0; i < n; i++) {
        int m[3][4];
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 4; k++)
                m[j][k] = a[i] + 4 * j + k;
        const int *middle = &m[1][0];
        b[i] = middle[b[i] % 12 - 4];
    }
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        SHOW(d, sum_by_name(d.n, d.a));
        SHOW(d, sum_by_pointer(d.n, d.a));
        SHOW(d, filled_by_pointer(d.n, d.a));
        SHOW(d, filled_by_name(d.n, d.a));
        RUN(d, patched_between_nests(d.n, d.a, d.c));
        RUN(d, aliased_temporary(d.n, d.a, d.c));
        SHOW(d, struct_by_pointer(d.n, d.a, d.b));
        SHOW(d, struct_in_helpers(d.n, d.a));
        RUN(d, aliased_scratch(d.n, d.a, d.b, d.c));
        RUN(d, changed_between_nests(d.n, d.side, d.c));
        SHOW(d, aliased_counter(d.n, d.c));
        SHOW(d, swapped_arrays(d.a));
        SHOW(d, literal_bins(d.n, d.b));
        SHOW(d, copied_struct(d.a, d.c));
        SHOW(d, last_scratch(d.n, d.a, d.c));
        SHOW(d, last_pointer(d.n, d.a, d.c));
        SHOW(d, last_struct(d.n, d.a, d.b, d.c));
        RUN(d, into_the_row_before(d.n, d.a, d.b));
    }
}
