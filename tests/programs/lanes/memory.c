// Accesses that are interleaved, indexed, clamped or wrapped, in arrays that touch a page which faults.
// The cache is said to be tiny, so that aligned stores in long rows bypass it.
// env: KILN_CPU_CACHE=64
// parallel: turn 2135
// lanes: turn middles grey look_up differences blur flat_ring channels transpose sharpen stepped
#include "parts/fenced.h"
#include <kiln.h>

KILN_COMPUTE void turn(int n, const double *from, double *to) {
    for (int i = 0; i < n; i++) {
        double re = from[2 * i], im = from[2 * i + 1];
        to[2 * i + 1] = re * re + im * 3 + re * im * im;
        to[2 * i] = im * im * im + re * 7 + re * re * im;
    }
}

/* The last element that it reads is the array's last. */
KILN_COMPUTE void middles(int n, const float *threes, float *fours) {
    for (int i = 0; i < n; i++) {
        float value = threes[3 * i];
        for (int k = 0; k < 4; k++)
            fours[4 * i + k] = (value + (float)k) * (value + 200) + 1;
    }
}

KILN_COMPUTE void grey(int n, const unsigned char *rgb, unsigned char *out) {
    for (int i = 0; i < n; i++)
        out[i] = (unsigned char)((77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8);
}

KILN_COMPUTE void look_up(int n, const int *at, const float *table, float *out) {
    for (int i = 0; i < n; i++) {
        float value = table[at[i]];
        for (int k = 0; k < 9; k++)
            value = value * 2 + (float)k;
        out[n - 1 - i] = value > 0 ? value + table[n - 1 - at[i]] : 1;
    }
}

/* The first lane's index wraps around, though it is off. */
KILN_COMPUTE void differences(unsigned n, const int *a, int *out) {
    for (unsigned i = 0; i < n; i++)
        if (a[i] > -40 && i)
            out[i - 1] = a[i] * a[i] - a[i - 1] * 5;
}

static int clamp(int value, int low, int high) { return value < low ? low : value > high ? high : value; }

KILN_COMPUTE void blur(int width, int height, int radius, const int *in, int *out) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            int sum = 0;
            for (int dy = -radius; dy <= radius; dy++)
                for (int dx = radius; dx >= -radius; dx--) {
                    sum += in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
                    if (x - dx < 0 || x - dx >= width)
                        continue;
                    sum += dy * in[y * width + x - dx];
                }
            out[y * width + x] = sum;
        }
}

KILN_COMPUTE void flat_ring(int width, int height, const int *in, int *out) {
    for (int i = 0; i < width * height; i++) {
        int x = i % width, y = i / width;
        out[i] = in[y * width + (x + 1) % width] * 3 + in[y * width + (x + width - 1) % width] + (x == 70) * y;
    }
}

KILN_COMPUTE void channels(int width, int height, const float *in, float *out) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int c = 0; c < 3; c++)
                out[(y * width + x) * 4 + c] = in[y * width + x] / 4 * (float)(c + x) + (float)(y + 1);
}

KILN_COMPUTE void transpose(int width, int height, const int *in, int *out) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            out[x * height + y] = in[y * width + x];
}

/* Its last gangs go back over pixels that are done. */
KILN_COMPUTE void sharpen(int n, const unsigned char *in, unsigned char *out) {
    for (int i = 1; i < n - 1; i++)
        out[i] = (unsigned char)clamp(3 * in[i] - in[i - 1] - in[i + 1], 0, 255);
}

KILN_COMPUTE void stepped(int n, int step, const int *in, int *out) {
    for (int i = 0; i < n; i++)
        if (in[i * step] > 0)
            out[i * step] = 1;
        else
            out[i * step] = 2;
}

static void run_all(int width, int height) {
    int n = width * height;
    ARRAY(double, pairs, 2 * n, -50, 50);
    ARRAY(float, threes, 3 * n - 2, -50, 50);
    ARRAY(float, fours, 4 * n, 0, 0);
    ARRAY(unsigned char, rgb, 3 * n, 0, 255);
    ARRAY(unsigned char, bytes, n, 0, 0);
    ARRAY(int, indexes, n, 0, n - 1);
    ARRAY(float, table, n, -50, 50);
    ARRAY(float, found, n, 0, 0);
    ARRAY(int, a, n, -50, 50);
    ARRAY(int, out, n, 0, 9);
    RUN(turn(n, pairs, pairs), pairs);
    RUN(middles(n, threes, fours), fours);
    RUN(grey(n, rgb, bytes), bytes);
    RUN(look_up(n, indexes, table, found), found);
    RUN(differences((unsigned)n, a, out), out);
    RUN(blur(width, height, 2, a, out), out);
    RUN(flat_ring(width, height, a, out), out);
    RUN(channels(width, height, table, fours), fours);
    RUN(transpose(width, height, a, out), out);
    RUN(sharpen(n, rgb + 2 * n, bytes), bytes);
    RUN(stepped(n, 1, a, out), out);
    RUN(stepped(n / 3, 3, a + 1, out), out);
}

int main(void) {
    for (fence_is_before = 0; fence_is_before < 2; fence_is_before++) {
        run_all(305, 7);
        run_all(128, 18);
        run_all(3, 5);
    }
    return 0;
}
