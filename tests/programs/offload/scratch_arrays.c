// Arrays and structs that are declared outside a loop but filled by each iteration, and what they hold afterwards.
// parallel: at_file_scope 2048
// parallel: static_window 2048
// parallel: cleared_by_memset 128
// parallel: last_contents 4096
// parallel: struct_temporary 5461
// parallel: global_counter 16384
// parallel: output_parameters 16384
// parallel: last_downwards 16384
// parallel: read_in_next_call 16384
// parallel: read_by_next_nest 16384
// parallel: filled_by_memcpy 128
// parallel: between_nests 127
#include "../core/parts/arrays.h"

#include <kiln.h>

static float window[8];

typedef struct {
    float x, y, z;
} Vector;

static int counter;
static float temporary;

static void two(float v, float *p, float *q) {
    *p = v + 1;
    *q = v * 2;
}

static int G4[4];

KILN_COMPUTE long at_file_scope(int n, int *b, float *x, float *z) {
    for (int i = 0; i < n / 8; i++) {
        for (int k = 0; k < 8; k++)
            window[k] = x[i * 8 + k];
        z[i] = window[b[i] & 7];
    }
    return window[2];
}

KILN_COMPUTE void static_window(int n, int *b, float *x, float *z) {
    static float t[8];
    for (int i = 0; i < n / 8; i++) {
        for (int k = 0; k < 8; k++)
            t[k] = x[i * 8 + k];
        z[i] = t[b[i] & 7];
    }
}

KILN_COMPUTE void cleared_by_memset(int side, int *b, int *c) {
    int h[16];
    for (int i = 0; i < side; i++) {
        memset(h, 0, sizeof h);
        for (int k = 0; k < side; k++)
            h[b[i * side + k] & 15]++;
        c[i] = h[3];
    }
}

KILN_COMPUTE long last_contents(int n, int *a, int *c) {
    int t[4];
    t[1] = 9;
    for (int i = 0; i < n / 4; i++) {
        for (int k = 0; k < 4; k++)
            t[k] = a[i * 4 + k];
        c[i] = t[0] - t[3];
    }
    return t[1];
}

KILN_COMPUTE void struct_temporary(int n, float *x, float *z) {
    Vector d;
    for (int i = 0; i < n / 3; i++) {
        d.x = x[3 * i];
        d.y = x[3 * i + 1];
        d.z = d.x * d.y;
        z[i] = d.z;
    }
}

KILN_COMPUTE long global_counter(int n, float *x, float *z) {
    for (counter = 0; counter < n; counter++) {
        temporary = x[counter] * 2;
        z[counter] = temporary + 1;
    }
    return counter + temporary;
}

KILN_COMPUTE void output_parameters(int n, float *x, float *z) {
    float p, q;
    for (int i = 0; i < n; i++) {
        two(x[i], &p, &q);
        z[i] = p * q;
    }
}

KILN_COMPUTE long last_downwards(int n, int *a, int *b, int *c) {
    int t[4] = {9, 9, 9, 9};
    for (int i = n - 1; i >= 0; i--) {
        for (int k = 0; k < 4; k++)
            t[k] = a[i] + k;
        c[i] = t[b[i] & 3];
    }
    return t[2];
}

KILN_COMPUTE long read_in_next_call(int n, int *a, int *b, int *c) {
    static int t[4];
    int r = t[1];
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 4; k++)
            t[k] = a[i] + k;
        c[i] = t[b[i] & 3];
    }
    return r;
}

KILN_COMPUTE void read_by_next_nest(int n, int *a, int *b, int *c) {
    int t[4] = {9, 9, 9, 9};
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 4; k++)
            t[k] = a[i] + k;
        c[i] = t[b[i] & 3];
        t[1] = b[i];
    }
    for (int i = 0; i < n; i++)
        b[i] = t[i & 3];
}

KILN_COMPUTE long aliased(int n, int *a, int *b, int *c) {
    int *p = G4;
    G4[1] = 0;
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 4; k++)
            G4[k] = a[i] + k;
        c[i] = p[b[i] & 3];
    }
    return G4[1];
}

KILN_COMPUTE void filled_by_memcpy(int side, float *y, float *z) {
    for (int i = 0; i < side; i++) {
        float t[128];
        memcpy(t, y + i * side, side * 4);
        for (int j = 0; j < side; j++)
            z[i * side + j] = t[side - 1 - j];
    }
}

KILN_COMPUTE void between_nests(int side, int *a) {
    int t[128], i, k;
    for (k = 1; k < side; k++) {
        for (i = 0; i < k; i++)
            t[i] = a[i] + a[k - i - 1] / 4;
        for (i = 0; i < k; i++)
            a[i] = t[i] % 1000;
    }
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        SHOW(d, at_file_scope(d.n, d.b, d.x, d.z));
        RUN(d, static_window(d.n, d.b, d.x, d.z));
        RUN(d, cleared_by_memset(d.side, d.b, d.c));
        SHOW(d, last_contents(d.n, d.a, d.c));
        RUN(d, struct_temporary(d.n, d.x, d.z));
        SHOW(d, global_counter(d.n, d.x, d.z));
        RUN(d, output_parameters(d.n, d.x, d.z));
        SHOW(d, last_downwards(d.n, d.a, d.b, d.c));
        SHOW(d, read_in_next_call(d.n, d.a, d.b, d.c));
        RUN(d, read_by_next_nest(d.n, d.a, d.b, d.c));
        SHOW(d, aliased(d.n, d.a, d.b, d.c));
        RUN(d, filled_by_memcpy(d.side, d.y, d.z));
        RUN(d, between_nests(d.side, d.a));
    }
}
