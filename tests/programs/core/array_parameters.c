// Variable-length array types keep the sizes that they were declared with; extents outlast changes to their pointers.
// parallel: three_dimensions 16384
// parallel: changed_sizes 8128
// parallel: moved_pointers 16384
// parallel: swapped_extents 16384
// parallel: renewed_extent 16384
// parallel: sized_local 16384
// parallel: allocated_matrix 16384
// parallel: constant_length 2048
// parallel: defined_by_macro 16384
#include "parts/arrays.h"

#include <kiln.h>

KILN_COMPUTE static void permute(int p, int q, int r, int A[p][q][r], int B[restrict p][r][q]) {
    for (int i = 0; i < p; i++)
        for (int j = 0; j < q; j++)
            for (int k = 0; k < r; k++)
                B[i][k][j] = A[i][j][k] + sizeof A[0] / sizeof A[0][0];
}

KILN_COMPUTE static void reshape(int p, int q, int A[][q], int (*B)[q + 1]) {
    q /= 2;
    for (int i = 0; i < p; i++)
        for (int j = 0; j < q; j++)
            B[i][j] = (*(A + i))[j] + *(*A + 1);
    p--;
    A++;
    for (int i = 0; i < p; i++) {
        int *r = A[i];
        int(*w)[q + 1] = (void *)r;
        B[i][0] += w[0][0];
    }
}

KILN_COMPUTE static void shifted_table(int n, const int *at, int k, const int t[k], int *o) {
    t += 5;
    for (int i = 0; i < n; i++)
        o[i] = t[at[i] % 8 - 5];
}

KILN_COMPUTE static void search_back(int n, const int *at, int k, const int *t, int *o) {
    KILN_EXTENT(t, k);
    const int *u = t + k;
    for (int i = 0; i < n; i++) {
        int j = -1 - at[i];
        while (j > -k && u[j] > 0)
            j--;
        o[i] = j;
    }
}

KILN_COMPUTE static void swap_sized(int n, const int *at, int p[n], int q[n]) {
    for (int t = 0; t < 3; t++) {
        KILN_PARALLEL
        for (int i = 0; i < n; i++)
            q[(i * 7) % n] = p[at[i]] + 1;
        int *w = p;
        p = q;
        q = w;
    }
}

KILN_COMPUTE static void x4(int n, const int *at, int w[3], int *o) {
    for (int i = 0; i < n; i++)
        o[i] = w[at[i]];
}

KILN_COMPUTE static void two_extents(int n, const int *at, int k, int *t, int *o) {
    KILN_EXTENT(t, k);
    for (int i = 0; i < n; i++) {
        int j = at[i] % k;
        while (j && t[j] > 0)
            j--;
        o[i] = j;
    }
    t += k;
    KILN_EXTENT(t, k);
    for (int i = 0; i < n; i++) {
        int j = at[i] % k;
        while (j && t[j] > 0)
            j--;
        o[i] += j;
    }
}

#define DEFINE_RAMP(T)                                                                                                 \
    KILN_COMPUTE static void ramp_##T(int n, T *v) {                                                                   \
        for (int i = 0; i < n; i++)                                                                                    \
            v[i] = (T)i / 2;                                                                                           \
    }

DEFINE_RAMP(float)

KILN_COMPUTE void three_dimensions(int side, int *a, int *b) {
    if (side > 3)
        permute(side / 4, 4, side, (void *)a, (void *)b);
}

KILN_COMPUTE void changed_sizes(int side, int *a, int *b) {
    if (side > 3)
        reshape(side - 1, side, (void *)a, (void *)b);
}

KILN_COMPUTE void moved_pointers(int n, int *a, int *b, int *c, int *at) {
    shifted_table(n, at, 8, b, c);
    search_back(n, at, n, a, b);
}

KILN_COMPUTE void swapped_extents(int n, int *a, int *b, int *at) {
    if (n % 7)
        swap_sized(n, at, a, b);
}

KILN_COMPUTE void renewed_extent(int n, int side, int *a, int *b, int *at) {
    if (side)
        two_extents(n, at, side, a, b);
    (void)x4;
}

KILN_COMPUTE void sized_local(int n, int *a, int *c) {
    if (n < 1)
        return;
    int t[n];
    for (int i = 0; i < n; i++)
        t[i] = a[i] * 2;
    for (int i = 0; i < n; i++)
        c[i] = t[n - 1 - i];
}

KILN_COMPUTE void allocated_matrix(int side, float *x, float *z) {
    float(*t)[side + 1] = malloc((side + 1) * sizeof *t);
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++)
            t[i][j] = x[i * side + j];
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++)
            z[i * side + j] = t[j][i];
    free(t);
}

KILN_COMPUTE void constant_length(int n, float *x, float *z) {
    const int width = 8;
    for (int i = 0; i + width <= n; i += width) {
        float part[width];
        for (int k = 0; k < width; k++)
            part[k] = x[i + k] * 2;
        for (int k = 0; k < width; k++)
            z[i + k] = part[width - 1 - k];
    }
}

KILN_COMPUTE void defined_by_macro(int n, float *z) { ramp_float(n, z); }

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        RUN(d, three_dimensions(d.side, d.a, d.b));
        RUN(d, changed_sizes(d.side, d.a, d.b));
        RUN(d, moved_pointers(d.n, d.a, d.b, d.c, d.at));
        RUN(d, swapped_extents(d.n, d.a, d.b, d.at));
        RUN(d, renewed_extent(d.n, d.side, d.a, d.b, d.at));
        RUN(d, sized_local(d.n, d.a, d.c));
        RUN(d, allocated_matrix(d.side, d.x, d.z));
        RUN(d, constant_length(d.n, d.x, d.z));
        RUN(d, defined_by_macro(d.n, d.z));
    }
}
