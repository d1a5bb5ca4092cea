// A kernel calls helpers from another file, whose static names clash with this file's own.
// with: parts/colour.c
// parallel: grade 40009
#include "parts/colour.h"
#include <kiln.h>
#include <stdio.h>

static const int weights[4] = {-90, -20, 35, 120};

static int limit(int value) { return value < 16 ? 16 : value > 235 ? 235 : value; }

KILN_COMPUTE void grade(int n, struct colour *pixels, int *level) {
    for (int i = 0; i < n; i++) {
        tint(&pixels[i], weights[i & 3]);
        level[i] = limit(brightness(pixels[i]));
    }
}

int main(void) {
    enum { N = 40009 };
    static struct colour pixels[N];
    static int level[N];
    for (int i = 0; i < N; i++)
        pixels[i] = (struct colour){(unsigned char)(i % 251), (unsigned char)(i / 7), (unsigned char)(i * 13)};
    grade(N, pixels, level);
    unsigned colours = 0, levels = 0;
    for (int i = 0; i < N; i++) {
        colours = colours * 31 + (pixels[i].red << 16 | pixels[i].green << 8 | pixels[i].blue);
        levels = levels * 31 + level[i];
    }
    printf("%u %u %d\n", colours, levels, brightness(pixels[N - 1]));
}
