// Updates in place whose iterations are apart for a reason: colours, butterflies, pivots, wavefronts and members.
// parallel: red_black 126
// parallel: odd_even_sort 8192
// parallel: pairwise_sum 8192
// parallel: wavefront 127
// parallel: butterflies_by_block 8192
// parallel: butterflies_by_index 8192
// parallel: butterflies_unsigned 8192
// parallel: autosort_by_remainder 8192
// parallel: autosort_by_mask 8192
// parallel: all_other_rows 128
// parallel: pivoting 128
// parallel: copied_bodies 128
// parallel: bodies_by_value 128
// parallel: periodic_halo 15876
// parallel: down_columns 128
// parallel: symmetric 128
// parallel: rest_of_row 128
// parallel: edges_by_choice 16384
#include "../core/parts/arrays.h"

#include <kiln.h>
#include <math.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

typedef struct {
    float x, y, vx, vy;
} Body;

static float dist(Body p, Body q) { return fabsf(p.x - q.x) + fabsf(p.y - q.y); }

KILN_COMPUTE void red_black(int side, int *a) {
    for (int col = 0; col < 2; col++)
        for (int i = 1; i < side - 1; i++)
            for (int j = 1 + (i + col) % 2; j < side - 1; j += 2)
                a[i * side + j] =
                    (a[i * side + j - 1] + a[i * side + j + 1] + a[(i - 1) * side + j] + a[(i + 1) * side + j]) / 4;
}

KILN_COMPUTE void odd_even_sort(int n, int *a) {
    for (int p = 0; p < 6; p++)
        for (int i = p & 1; i + 1 < n; i += 2)
            if (a[i] > a[i + 1]) {
                int t = a[i];
                a[i] = a[i + 1];
                a[i + 1] = t;
            }
}

KILN_COMPUTE long pairwise_sum(int n, int *a) {
    for (int s = 1; s < n; s *= 2)
        for (int i = 0; i + s < n; i += 2 * s)
            a[i] += a[i + s];
    return a[0];
}

KILN_COMPUTE void wavefront(int side, int *a, int *b) {
    for (int d = 2; d <= 2 * side - 2; d++)
        for (int i = MAX(1, d - side + 1); i <= MIN(side - 1, d - 1); i++) {
            int j = d - i;
            a[i * side + j] = MAX(a[(i - 1) * side + j], a[i * side + j - 1]) + b[i * side + j];
        }
}

KILN_COMPUTE void butterflies_by_block(int n, int *a) {
    if (n != 16384)
        return;
    for (int len = 2; len <= n; len <<= 1)
        for (int i = 0; i < n; i += len)
            for (int j = 0; j < len / 2; j++) {
                int u = a[i + j], v = a[i + j + len / 2];
                a[i + j] = u + v;
                a[i + j + len / 2] = u - v;
            }
}

KILN_COMPUTE void butterflies_by_index(int n, int *a) {
    if (n != 16384)
        return;
    for (int h = 1; h < n; h *= 2)
        for (int t = 0; t < n / 2; t++) {
            int i = t / h * 2 * h + t % h;
            int u = a[i], v = a[i + h];
            a[i] = u + v;
            a[i + h] = u - v;
        }
}

KILN_COMPUTE void butterflies_unsigned(int n, int *a, int *b) {
    if (n != 16384)
        return;
    for (size_t len = 2; len <= (size_t)n; len *= 2) {
        size_t h = len / 2;
        for (size_t i = 0; i < (size_t)n; i += len)
            for (size_t j = i, k = 0; j < i + h; j++, k += n / len) {
                int u = a[j], v = a[j + h] * (b[k] & 1);
                a[j] = u + v;
                a[j + h] = u - v;
            }
    }
}

KILN_COMPUTE void autosort_by_remainder(int n, int *a, int *b) {
    if (n != 16384)
        return;
    for (int s = 1; s < n; s *= 2) {
        for (int j = 0; j < n / 2; j++) {
            int k = j % s, o = (j - k) * 2 + k;
            b[o] = a[j] + a[j + n / 2];
            b[o + s] = a[j] - a[j + n / 2];
        }
        int *t = a;
        a = b;
        b = t;
    }
}

KILN_COMPUTE void autosort_by_mask(int n, int *a, int *b) {
    if (n != 16384)
        return;
    for (int s = 1; s < n; s *= 2) {
        for (int j = 0; j < n / 2; j++) {
            int k = j & (s - 1), o = ((j - k) << 1) + k;
            b[o] = a[j] + a[j + n / 2];
            b[o + s] = a[j] - a[j + n / 2];
        }
        int *t = a;
        a = b;
        b = t;
    }
}

KILN_COMPUTE void all_other_rows(int side, int *a) {
    for (int k = 0; k < side; k++) {
        for (int i = 0; i < side; i++) {
            if (i == k)
                continue;
            int f = a[i * side + k] % 7;
            for (int j = 0; j < side; j++)
                a[i * side + j] = (a[i * side + j] - f * a[k * side + j]) % 1000;
        }
    }
}

KILN_COMPUTE void pivoting(int side, int *a) {
    for (int k = 0; k < side; k++) {
        int p = k;
        for (int i = k + 1; i < side; i++)
            if (abs(a[i * side + k]) > abs(a[p * side + k]))
                p = i;
        if (p != k)
            for (int j = 0; j < side; j++) {
                int t = a[k * side + j];
                a[k * side + j] = a[p * side + j];
                a[p * side + j] = t;
            }
        for (int i = k + 1; i < side; i++) {
            int f = a[i * side + k] % 7;
            for (int j = k; j < side; j++)
                a[i * side + j] = (a[i * side + j] - f * a[k * side + j]) % 1000;
        }
    }
}

KILN_COMPUTE void copied_bodies(int side, float *x) {
    Body *p = (Body *)x;
    for (int i = 0; i < side; i++) {
        Body me = p[i];
        for (int j = 0; j < side; j++) {
            Body o = p[j];
            me.vx += o.x - me.x;
            me.vy += o.y - me.y;
        }
        p[i].vx = me.vx;
        p[i].vy = me.vy;
    }
}

KILN_COMPUTE void bodies_by_value(int side, float *x) {
    Body *p = (Body *)x;
    for (int i = 0; i < side; i++) {
        float s = 0;
        for (int j = 0; j < side; j++)
            s += fabsf(p[j].x - p[i].x);
        p[i].vx = s;
    }
    for (int i = 0; i < side; i++) {
        float s = 0;
        for (int j = 0; j < side; j++)
            s += dist(p[i], p[j]);
        p[i].vy = s;
    }
}

KILN_COMPUTE void periodic_halo(int side, int *a, int *b) {
    int k = side - 2, w = k + 2;
    for (int t = 0; t < 6; t++) {
        for (int i = 1; i <= k; i++)
            for (int j = 1; j <= k; j++)
                b[i * w + j] = (a[(i - 1) * w + j] + a[(i + 1) * w + j] + a[i * w + j - 1] + a[i * w + j + 1]) / 4;
        for (int i = 1; i <= k; i++) {
            b[i * w] = b[i * w + k];
            b[i * w + k + 1] = b[i * w + 1];
            b[i] = b[k * w + i];
            b[(k + 1) * w + i] = b[w + i];
        }
        int *q = a;
        a = b;
        b = q;
    }
}

KILN_COMPUTE void down_columns(int side, int *b) {
    int(*v)[128] = (int(*)[128])b;
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++) {
            for (int k = i + 1; k < side; k++)
                v[i][j] += v[k][j] & 3;
            v[i][j] /= 2;
        }
}

KILN_COMPUTE void symmetric(int side, int *a, int *b) {
    int(*g)[128] = (int(*)[128])b;
    for (int i = 0; i < side; i++)
        for (int j = i; j < side; j++) {
            g[i][j] = 0;
            for (int k = 0; k < side; k++)
                g[i][j] += a[k * side + i] * a[k * side + j];
            g[j][i] = g[i][j];
        }
}

KILN_COMPUTE void rest_of_row(int side, int *b) {
    unsigned(*v)[128] = (unsigned(*)[128])b;
    for (int i = 0; i < side; i++)
        for (int j = i; j < side; j++)
            for (int k = 0; k < i; k++)
                v[i][j] -= v[i][k] * v[k][j];
}

KILN_COMPUTE void edges_by_choice(int side, int *a, int *b) {
    int step = 0;
    do {
        for (int i = 0; i < side; i++)
            for (int j = 0; j < side; j++) {
                int p = j + i * side, west = j == 0 ? p : p - 1, east = j == side - 1 ? p : p + 1,
                    north = i == 0 ? p : p - side, south = i == side - 1 ? p : p + side;
                b[p] = (a[west] + a[east] + a[north] + a[south]) / 4;
            }
        int *w = a;
        a = b;
        b = w;
    } while (++step < 3);
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        RUN(d, red_black(d.side, d.a));
        RUN(d, odd_even_sort(d.n, d.a));
        SHOW(d, pairwise_sum(d.n, d.a));
        RUN(d, wavefront(d.side, d.a, d.b));
        RUN(d, butterflies_by_block(d.n, d.a));
        RUN(d, butterflies_by_index(d.n, d.a));
        RUN(d, butterflies_unsigned(d.n, d.a, d.b));
        RUN(d, autosort_by_remainder(d.n, d.a, d.b));
        RUN(d, autosort_by_mask(d.n, d.a, d.b));
        RUN(d, all_other_rows(d.side, d.a));
        RUN(d, pivoting(d.side, d.a));
        RUN(d, copied_bodies(d.side, d.x));
        RUN(d, bodies_by_value(d.side, d.x));
        RUN(d, periodic_halo(d.side, d.a, d.b));
        RUN(d, down_columns(d.side, d.b));
        RUN(d, symmetric(d.side, d.a, d.b));
        RUN(d, rest_of_row(d.side, d.b));
        RUN(d, edges_by_choice(d.side, d.a, d.b));
    }
}
