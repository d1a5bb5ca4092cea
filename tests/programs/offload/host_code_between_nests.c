// The host reads, writes, allocates and branches between nests, and always sees the latest values.
// parallel: unknown_call 16384
// parallel: boundary_cells 16382
// parallel: copy_each_step 16382
// parallel: clear_each_step 16384
// parallel: table_of_buffers 16382
// parallel: loop_condition 16384
// parallel: early_return 16384
// parallel: reused_block 16384
// parallel: reallocated 8192
// parallel: reused_stack 16384
// parallel: within_switch 16384
// parallel: goto_cleanup 16384
// parallel: declarations 16384
// parallel: computed_bounds 16384
// parallel: computed_indexes 16384
// parallel: printed_text 128
// parallel: conditions 16384
// parallel: nested_subscripts 16384
// parallel: bulk_moves 16384
// parallel: asserted 16384
#include "../core/parts/arrays.h"

#include <assert.h>
#include <kiln.h>

static void bump(int *p) { p[3] += 7; }

static void (*volatile unknown)(int *) = bump;

#define SWAP(T, p, q)                                                                                                  \
    do {                                                                                                               \
        T t_ = p;                                                                                                      \
        p = q;                                                                                                         \
        q = t_;                                                                                                        \
    } while (0)

KILN_COMPUTE void unknown_call(int n, int *a, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = a[i] * 2;
    unknown(c);
    for (int i = 0; i < n; i++)
        c[i] += 1;
}

KILN_COMPUTE void boundary_cells(int n, int *a, int *c) {
    for (int t = 0; t < 20; t++) {
        for (int i = 1; i < n - 1; i++)
            c[i] = (a[i - 1] + a[i + 1]) / 2;
        if (n > 1) {
            c[0] = c[1];
            c[n - 1] = c[n - 2];
        }
        SWAP(int *, a, c);
    }
}

KILN_COMPUTE void copy_each_step(int n, int *a, int *b) {
    for (int t = 0; t < 20; t++) {
        for (int i = 1; i < n - 1; i++)
            b[i] = (a[i - 1] + a[i + 1]) / 2;
        memcpy(a, b, n * sizeof *a);
    }
}

KILN_COMPUTE void clear_each_step(int n, int *a, int *b, int *at) {
    for (int t = 0; t < 20; t++) {
        memset(b, 0, n * sizeof *b);
        for (int i = 0; i < n; i++)
            b[at[i]] += a[i] & 3;
        for (int i = 0; i < n; i++)
            a[i] += b[i];
    }
}

KILN_COMPUTE void table_of_buffers(int n, int *a, int *b) {
    int *u[2] = {a, b};
    for (int t = 0; t < 20; t++) {
        for (int i = 1; i < n - 1; i++)
            u[(t + 1) % 2][i] = (u[t % 2][i - 1] + u[t % 2][i + 1]) / 2;
    }
}

KILN_COMPUTE long loop_condition(int n, int *a) {
    int t = 0;
    while (a[0] < 1010 && t++ < 50 && n) {
        for (int i = 0; i < n; i++)
            a[i] += 40;
    }
    return t;
}

KILN_COMPUTE long early_return(int n, int *b) {
    for (int t = 0; t < 100; t++) {
        long s = 0;
        for (int i = 0; i < n; i++) {
            b[i] /= 2;
            s += b[i];
        }
        if (s < 100)
            return t;
    }
    return -1;
}

KILN_COMPUTE void reused_block(int n, int *a, int *c) {
    for (int r = 0; r < 4; r++) {
        int *t = calloc(n + 1, sizeof *t);
        for (int i = 0; i < n; i++)
            t[i] += a[i] * 2;
        for (int i = 0; i < n; i++)
            c[i] += t[n - 1 - i];
        free(t);
    }
}

KILN_COMPUTE void reallocated(int n, int *a, int *c) {
    int *t = malloc(n * 2 + 8);
    for (int i = 0; i < n / 2; i++)
        t[i] = a[i];
    t = realloc(t, n * 400 + 8);
    for (int i = 0; i < n / 2; i++)
        c[i] = t[i] + 1;
    free(t);
}

KILN_COMPUTE void reused_stack(int n, int *a, int *c) {
    for (int r = 0; r < 3; r++) {
        int t[16384] = {1, 2, 3};
        for (int i = 0; i < n; i++)
            t[i] += a[i] * 2;
        for (int i = 0; i < n; i++)
            c[i] += t[n - 1 - i];
    }
}

KILN_COMPUTE void within_switch(int n, int side, int *a, int *c) {
    switch (side % 3) {
    case 0:
        for (int i = 0; i < n; i++)
            c[i] = 1;
        break;
    case 2:
        for (int i = 0; i < n; i++)
            c[i] = a[i]; /* fall through */
    default:
        c[1] += c[2];
        for (int i = 0; i < n; i++)
            c[i] += 2;
    }
}

KILN_COMPUTE long goto_cleanup(int n, int *a, int *c) {
    int *t = malloc(n * 4 + 1);
    long r = -1;
    if (!t)
        goto out;
    for (int i = 0; i < n; i++)
        t[i] = a[i];
    if (n < 5)
        goto out;
    for (int i = 0; i < n; i++)
        c[i] = t[n - 1 - i];
    r = c[2];
out:
    free(t);
    return r;
}

KILN_COMPUTE void declarations(int n, int *a, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = a[i] + 1;
    int p = c[0], q = c[p & 7], r[2] = {c[1], c[2]};
    for (int i = 0; i < n; i++)
        c[i] += p + q + r[i & 1];
}

KILN_COMPUTE long computed_bounds(int n, int *b, int *c) {
    for (int i = 0; i < n; i++)
        b[i] = b[i] / 2 + 1;
    int s = 0;
    for (int i = 0; i < b[0]; i++)
        s += b[i];
    for (int i = b[1]; i < b[2] + 100; i++)
        c[i] = s;
    return s;
}

KILN_COMPUTE void computed_indexes(int n, int *a, int *b, int *c, float *x, float *z, int *at) {
    for (int i = 0; i < n; i++)
        b[i] = n - 1 - at[i];
    for (int i = 0; i < n; i++)
        c[i] = a[b[i]];
    for (int i = 0; i < n; i++)
        b[i] /= 2;
    for (int i = 0; i < n; i++)
        z[i] = x[b[i]];
}

KILN_COMPUTE long printed_text(int side, int *b, int *c) {
    char *s = (char *)c;
    for (int i = 0; i < side; i++)
        s[i] = 'a' + b[i] % 26;
    s[side] = 0;
    fputs(s, stdout);
    for (int i = 0; i < side; i++)
        s[i] -= 32;
    puts(s);
    return strlen(s);
}

KILN_COMPUTE long conditions(int n, int *a, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = a[i];
    switch (c[0] & 1) {
    case 0: return c[1];
    default:
        if (c[2] > 0)
            return c[3];
        else if (c[4] > 0)
            return c[5];
    }
    return c[6] ? c[7] : c[8];
}

KILN_COMPUTE void nested_subscripts(int n, int *b, int *c) {
    for (int i = 0; i < n; i++)
        b[i] = b[i] / 2 + 1;
    b[b[0]] = b[1];
    b[b[b[0]]]++;
    for (int i = 0; i < n; i++)
        c[i] = b[i];
}

KILN_COMPUTE void bulk_moves(int n, int side, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = a[i];
    memset(c + 1, 0x1ff, side * sizeof *c);
    memset((char *)c + 1, 7, side);
    memcpy(b, c, n * sizeof(short));
    memmove(c + 1, c, n / 2 * 4);
    for (int i = 0; i < n; i++)
        c[i] += b[i];
}

KILN_COMPUTE void asserted(int n, int *b, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = b[i];
    assert(!n || c[0] >= 0);
    for (int i = 0; i < n; i++)
        c[i]++;
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        RUN(d, unknown_call(d.n, d.a, d.c));
        RUN(d, boundary_cells(d.n, d.a, d.c));
        RUN(d, copy_each_step(d.n, d.a, d.b));
        RUN(d, clear_each_step(d.n, d.a, d.b, d.at));
        RUN(d, table_of_buffers(d.n, d.a, d.b));
        SHOW(d, loop_condition(d.n, d.a));
        SHOW(d, early_return(d.n, d.b));
        RUN(d, reused_block(d.n, d.a, d.c));
        RUN(d, reallocated(d.n, d.a, d.c));
        RUN(d, reused_stack(d.n, d.a, d.c));
        RUN(d, within_switch(d.n, d.side, d.a, d.c));
        SHOW(d, goto_cleanup(d.n, d.a, d.c));
        RUN(d, declarations(d.n, d.a, d.c));
        SHOW(d, computed_bounds(d.n, d.b, d.c));
        RUN(d, computed_indexes(d.n, d.a, d.b, d.c, d.x, d.z, d.at));
        SHOW(d, printed_text(d.side, d.b, d.c));
        SHOW(d, conditions(d.n, d.a, d.c));
        RUN(d, nested_subscripts(d.n, d.b, d.c));
        RUN(d, bulk_moves(d.n, d.side, d.a, d.b, d.c));
        RUN(d, asserted(d.n, d.b, d.c));
    }
}
