// Indexes that wrap, clamp, divide and mask. Each array is read to its very ends, and no further.
// parallel: transpose_in_place 128
// parallel: transpose_by_tiles 64
// parallel: running_index 16384
// parallel: packed_triangle 128
// parallel: periodic 16384
// parallel: life 16384
// parallel: clamped_window 16384
// parallel: skipped_window 16384
// parallel: flat_transpose 16384
// parallel: upsample 16384
// parallel: unsigned_neighbours 16384
// parallel: hashed 16384
// parallel: negative_remainder 16384
// parallel: negative_quotient 16384
// parallel: reflected 16384
// parallel: masked_below_zero 8184
// parallel: even_of_loaded 16384
// parallel: doubling_counter 128
// parallel: resized 7225
// parallel: rotated 16384
// parallel: window_with_break 16384
// parallel: modulated_phase 16384
// parallel: wide_phase 16384
// parallel: pulses 16384
// parallel: signed_hashes 16384
// parallel: tentative_reads 4096
#include "parts/arrays.h"

#include <kiln.h>
#include <math.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

KILN_COMPUTE void transpose_in_place(int side, int *a) {
    for (int i = 0; i < side; i++)
        for (int j = i + 1; j < side; j++) {
            int t = a[i * side + j];
            a[i * side + j] = a[j * side + i];
            a[j * side + i] = t;
        }
}

KILN_COMPUTE void transpose_by_tiles(int side, int *a, int *c) {
    for (int ii = 0; ii < side; ii += 16)
        for (int jj = 0; jj < side; jj += 16)
            for (int i = ii; i < MIN(ii + 16, side); i++)
                for (int j = jj; j < MIN(jj + 16, side); j++)
                    c[j * side + i] = a[i * side + j];
}

KILN_COMPUTE long running_index(int side, int *a, int *c) {
    int k = 0;
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++)
            c[k++] = a[j * side + i];
    return k;
}

KILN_COMPUTE long packed_triangle(int side, int *b, int *c) {
    int k = 0;
    for (int i = 0; i < side; i++)
        for (int j = 0; j <= i; j++)
            c[k++] = b[i] * b[j];
    return k;
}

KILN_COMPUTE void periodic(int n, int *a, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = a[(i + 1) % n] + a[(i - 1 + n) % n];
}

KILN_COMPUTE void life(int side, int *a, int *c) {
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++) {
            int s = 0;
            for (int di = -1; di <= 1; di++)
                for (int dj = -1; dj <= 1; dj++)
                    if (di || dj)
                        s += a[((i + di + side) % side) * side + (j + dj + side) % side] & 1;
            c[i * side + j] = s == 3 || (s == 2 && a[i * side + j] & 1);
        }
}

KILN_COMPUTE void clamped_window(int side, float *x, float *z) {
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++) {
            float s = 0;
            for (int di = -2; di <= 2; di++)
                for (int dj = -2; dj <= 2; dj++) {
                    int r = i + di, q = j + dj;
                    if (r < 0)
                        r = 0;
                    if (r >= side)
                        r = side - 1;
                    q = MAX(0, MIN(q, side - 1));
                    s += x[r * side + q];
                }
            z[i * side + j] = s;
        }
}

KILN_COMPUTE void skipped_window(int side, float *x, float *z) {
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++) {
            float s = 0;
            for (int di = -2; di <= 2; di++) {
                if (i + di < 0 || i + di >= side)
                    continue;
                for (int dj = -2; dj <= 2; dj++) {
                    if ((unsigned)(j + dj) >= (unsigned)side)
                        continue;
                    s += x[(i + di) * side + j + dj];
                }
            }
            z[i * side + j] = s;
        }
}

KILN_COMPUTE void flat_transpose(int side, int *a, int *c) {
    for (int k = 0; k < side * side; k++) {
        int i = k / side, j = k % side;
        c[j * side + i] = a[k];
    }
}

KILN_COMPUTE void upsample(int side, float *x, float *z) {
    int h = side / 2;
    for (int i = 0; i < h; i++)
        for (int j = 0; j < h; j++)
            for (int p = 0; p < 2; p++)
                for (int q = 0; q < 2; q++)
                    z[(2 * i + p) * side + 2 * j + q] = x[i * h + j];
}

KILN_COMPUTE void unsigned_neighbours(int n, int *b, int *c) {
    for (size_t i = 0; i < (size_t)n; i++)
        for (size_t k = i - 2; k != i + 3; k++)
            if (k < (size_t)n)
                c[i] += b[k];
}

KILN_COMPUTE void hashed(int n, int *b, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = b[(i * 2654435761u) >> 18];
}

KILN_COMPUTE void negative_remainder(int n, int side, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = b[side + a[i] % (side + 1)];
}

KILN_COMPUTE void negative_quotient(int n, int side, int *b, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = b[(i - side) / 2 + side / 2] + b[((i - side) >> 1) + (side + 1) / 2];
}

KILN_COMPUTE void reflected(int n, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        int s = 0;
        for (int k = -3; k <= 3; k++) {
            int j = i + k;
            if (j < 0)
                j = -j;
            else if (j >= n)
                j = 2 * n - 2 - j;
            if (n > 4)
                s += b[j];
        }
        c[i] = s;
    }
}

KILN_COMPUTE void masked_below_zero(int n, int side, int *b, int *c) {
    int h = n / 2;
    for (int i = 0; i < h - 8; i++)
        c[i] = b[h + ((i - side) & -2)] + b[h + ((i - side) | 4)];
}

KILN_COMPUTE void even_of_loaded(int n, int *at, int *b, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = b[at[i] & -2] + b[(unsigned)at[i] & ~3u] + b[(size_t)at[i] & ~(size_t)7];
}

KILN_COMPUTE void doubling_counter(int side, int *c) {
    for (int i = 0; i < side; i++)
        for (unsigned j = 1; j < (unsigned)side; j *= 2)
            c[i * side + j] += 200 + j;
}

KILN_COMPUTE void resized(int side, float *y, float *z) {
    int w = side * 2 / 3;
    for (int i = 0; i < w; i++)
        for (int j = 0; j < w; j++)
            z[i * w + j] = y[(i * side / w) * side + j * side / w];
}

KILN_COMPUTE void rotated(int side, float *y, float *z) {
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++) {
            int u = lroundf(i * .75f + j * .5f), v = floorf(j * .75f - i * .5f);
            z[i * side + j] = u >= 0 && u < side && v >= 0 && v < side ? y[u * side + v] : 0;
        }
}

KILN_COMPUTE void window_with_break(int n, int side, float *y, float *z) {
    for (int i = 0; i < n; i++) {
        float s = 0;
        for (int k = 0; k < side; k++) {
            if (i + k >= n)
                break;
            s += y[k] * y[i + k];
        }
        z[i] = s;
    }
}

KILN_COMPUTE void modulated_phase(int n, const unsigned *steps, const int *b, int *c) {
    unsigned phase = 0;
    for (int i = 0; i < n; i++) {
        phase += steps[i];
        c[i] = b[phase >> 18];
    }
}

KILN_COMPUTE void wide_phase(int n, unsigned long phase, unsigned long step, const int *b, int *c) {
    for (int i = 0; i < n; i++, phase += step)
        c[i] = b[phase >> 50];
}

KILN_COMPUTE void pulses(int n, unsigned long phase, unsigned long step, unsigned long duty, const int *a, int *c) {
    for (int i = 0; i < n; i++, phase += step)
        if (phase < duty)
            c[i] = a[i];
}

KILN_COMPUTE void signed_hashes(int n, const int *a, const int *b, const float *y, int *c) {
    int walk = 0;
    for (int i = 0; i < n; i++, walk += 0x3779b9u) {
        int hash = 7, sum = b[(walk >> 18) + 8192] + (int)y[((i << 24) >> 24) + 128];
        for (int k = 0; k < i % 16; k++, hash *= 31u)
            sum += a[hash % 2048 + 2048];
        c[i] = sum;
    }
}

/* A long run is read and then taken back, so the count's last value does not bound the reads. */
KILN_COMPUTE long tentative_reads(int n, const int *a, const int *b, int *c) {
    KILN_EXTENT(b, LENGTH);
    int used = 0;
    for (int i = 0; i < n / 4; i++) {
        int start = used, sum = 0;
        for (int k = 0; k < a[i]; k++)
            if (k % 3)
                sum += b[used++];
        if (a[i] > 5)
            used = start;
        c[i] = sum;
    }
    return used;
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        RUN(d, transpose_in_place(d.side, d.a));
        RUN(d, transpose_by_tiles(d.side, d.a, d.c));
        SHOW(d, running_index(d.side, d.a, d.c));
        SHOW(d, packed_triangle(d.side, d.b, d.c));
        RUN(d, periodic(d.n, d.a, d.c));
        RUN(d, life(d.side, d.a, d.c));
        RUN(d, clamped_window(d.side, d.x, d.z));
        RUN(d, skipped_window(d.side, d.x, d.z));
        RUN(d, flat_transpose(d.side, d.a, d.c));
        RUN(d, upsample(d.side, d.x, d.z));
        RUN(d, unsigned_neighbours(d.n, d.b, d.c));
        RUN(d, hashed(d.n, d.b, d.c));
        RUN(d, negative_remainder(d.n, d.side, d.a, d.b, d.c));
        RUN(d, negative_quotient(d.n, d.side, d.b, d.c));
        RUN(d, reflected(d.n, d.b, d.c));
        RUN(d, masked_below_zero(d.n, d.side, d.b, d.c));
        RUN(d, even_of_loaded(d.n, d.at, d.b, d.c));
        RUN(d, doubling_counter(d.side, d.c));
        RUN(d, resized(d.side, d.y, d.z));
        RUN(d, rotated(d.side, d.y, d.z));
        RUN(d, window_with_break(d.n, d.side, d.y, d.z));
        RUN(d, modulated_phase(d.n, (const unsigned *)d.y, d.b, d.c));
        RUN(d, wide_phase(d.n, 1ul << 62, 1ul << 55, d.b, d.c));
        RUN(d, pulses(d.n, 1ul << 62, 1ul << 55, 1ul << 61, d.a, d.c));
        RUN(d, signed_hashes(d.n, d.a, d.b, d.y, d.c));
        SHOW(d, tentative_reads(d.n, d.a, d.b, d.c));
    }
}
