/* Nests whose slices depend on each other, or write to the same places, each in its own way. */
#include "hash.h"

#include <kiln.h>
#include <stdio.h>
#include <string.h>

enum { N = 60013, BINS = 97, COLUMNS = 211, ROWS = N / COLUMNS };

KILN_COMPUTE unsigned running_total(int n, unsigned *x) {
    unsigned sum = 7;
    for (int i = 0; i < n; i++) {
        sum += x[i];
        x[i] = sum;
    }
    return sum;
}

KILN_COMPUTE int keep_odd(int n, const unsigned *x, int count, unsigned *out) {
    for (int i = 0; i < n; i++)
        if (x[i] & 1 && (i < n / 3 || i > n / 2))
            out[count++] = x[i];
    return count;
}

KILN_COMPUTE int repeat_some(int rows, int columns, const unsigned *x, unsigned char *out) {
    int count = 0;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            for (unsigned k = 0; k < x[r * columns + c] % 4; k++)
                out[count++] = (unsigned char)(k + (unsigned)c);
    return count;
}

KILN_COMPUTE void reflect(int n, const unsigned *x, unsigned *out) {
    for (int i = 0; i < n; i++) {
        int left = i - 2 < 0 ? 2 - i : i - 2, right = i + 2 >= n ? n - 1 : i + 2;
        out[i] += x[left] ^ x[right];
    }
}

KILN_COMPUTE void count_bins(int n, const unsigned *x, int *bins) {
    for (int i = 0; i < n; i++)
        bins[x[i] % BINS] += i % 5 - 2;
}

KILN_COMPUTE void add_weights(int n, const unsigned *x, double *bins) {
    for (int i = 0; i < n; i++)
        bins[x[i] % BINS] += i % 8;
}

KILN_COMPUTE void clip(int n, unsigned *x) {
    for (int i = 0; i < n; i++)
        if (x[i] % 3 == 0)
            x[i] = (unsigned)i;
}

KILN_COMPUTE void every_third(int n, const unsigned *x, unsigned char *out) {
    for (int i = n - 1; i >= 0; i--)
        out[3 * i] = (unsigned char)x[i];
}

KILN_COMPUTE void nudge(int n, const int *place, unsigned *x) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        x[place[i]] += (unsigned)i;
}

KILN_COMPUTE void times_vector(int rows, int columns, const unsigned *matrix, const unsigned *v, unsigned *out) {
    for (int r = 0; r < rows; r++) {
        unsigned sum = 0;
        for (int c = 0; c < columns; c++)
            sum += matrix[r * columns + c] * v[c];
        out[r] = sum;
    }
}

KILN_COMPUTE void scale_rows(int rows, int columns, unsigned **row) {
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            row[r][c] = row[r][c] * 3 + (unsigned)r;
}

KILN_COMPUTE void point_at_rows(int rows, int columns, unsigned *matrix, unsigned **row) {
    for (int r = 0; r < rows; r++)
        row[r] = matrix + r * columns;
}

KILN_COMPUTE unsigned diffuse(int steps, int n, unsigned *now, unsigned *next) {
    unsigned check = 0;
    for (int step = 0; step < steps; step++) {
        for (int i = 1; i < n - 1; i++)
            next[i] = now[i - 1] + 2 * now[i] + now[i + 1] + check;
        next[0] = next[n / 2];
        for (int i = 0; i < n; i++)
            check ^= next[i];
        unsigned *old = now;
        now = next;
        next = old;
    }
    return check;
}

static unsigned x[N], y[N], *row[ROWS];
static unsigned char bytes[3 * N];
static int place[N], counts[BINS];
static double weights[BINS];

static void fill(void) {
    memset(counts, 0, sizeof counts);
    memset(weights, 0, sizeof weights);
    memset(bytes, 1, sizeof bytes);
    for (unsigned i = 0; i < N; i++) {
        x[i] = i * 2654435761u >> 7;
        y[i] = ~i;
        place[i] = (int)(i < N - 1 ? i ^ 3 : i);
    }
}

/* CALL wraps each call, and gives nothing. */
#define RUN_IDIOMS(CALL, out)                                                                                          \
    do {                                                                                                               \
        fill();                                                                                                        \
        unsigned sum = 0, check = 0;                                                                                   \
        int kept = 0;                                                                                                  \
        CALL(sum = running_total(N, x));                                                                               \
        CALL(kept = keep_odd(N, x, 5, y));                                                                             \
        CALL(kept += repeat_some(ROWS, COLUMNS, x, bytes));                                                            \
        CALL(reflect(N, x, y));                                                                                        \
        fprintf(out, "%u %d %u %u\n", sum, kept, hash(x, sizeof x), hash(y, sizeof y));                                \
        CALL(count_bins(N, x, counts));                                                                                \
        CALL(add_weights(N, x, weights));                                                                              \
        CALL(clip(N, x));                                                                                              \
        CALL(every_third(N, x, bytes));                                                                                \
        CALL(nudge(N, place, x));                                                                                      \
        fprintf(out, "%u %u %u\n", hash(counts, sizeof counts), hash(weights, sizeof weights),                         \
                hash(bytes, sizeof bytes));                                                                            \
        CALL(point_at_rows(ROWS, COLUMNS, x, row));                                                                    \
        CALL(scale_rows(ROWS, COLUMNS, row));                                                                          \
        CALL(times_vector(ROWS, COLUMNS, x, y + ROWS, y));                                                             \
        CALL(check = diffuse(3, N, x, y));                                                                             \
        fprintf(out, "%u %u %u\n", check, hash(x, sizeof x), hash(y, sizeof y));                                       \
    } while (0)
