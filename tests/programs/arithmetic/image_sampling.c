// Every sampling function at every edge, on images of exact size, with coordinates far outside, infinite and NaN.
// The range that is read follows from the clamps, with no extent.
// parallel: sample_floats 120
// parallel: sample_bytes 120
#include <kiln.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 120, W = 7, H = 5, CHANNELS = 5, PARTS = 27 };

typedef struct {
    float one[3], chosen[3];
    kiln_float3 three[3];
    kiln_float4 four[3];
} Samples;

#define DEFINE(name, T)                                                                                                \
    static Samples name(const T *p, int w, int h, kiln_edge edge, float x, float y, int k) {                           \
        int i = k - N / 2, j = k * 7 % 31 - 15;                                                                        \
        Samples s;                                                                                                     \
        s.one[0] = kiln_texel(p, w, h, i, j, edge);                                                                    \
        s.one[1] = kiln_sample_nearest(p, w, h, x, y, edge);                                                           \
        s.one[2] = kiln_sample_bilinear(p, w, h, x, y, edge);                                                          \
        s.chosen[0] = kiln_texel_channel(p, w, h, CHANNELS, 4, i, j, edge);                                            \
        s.chosen[1] = kiln_sample_nearest_channel(p, w, h, CHANNELS, 0, x, y, edge);                                   \
        s.chosen[2] = kiln_sample_bilinear_channel(p, w, h, CHANNELS, k % CHANNELS, x, y, edge);                       \
        s.three[0] = kiln_texel3(p, w, h, i, j, edge);                                                                 \
        s.three[1] = kiln_sample_nearest3(p, w, h, x, y, edge);                                                        \
        s.three[2] = kiln_sample_bilinear3(p, w, h, x, y, edge);                                                       \
        s.four[0] = kiln_texel4(p, w, h, i, j, edge);                                                                  \
        s.four[1] = kiln_sample_nearest4(p, w, h, x, y, edge);                                                         \
        s.four[2] = kiln_sample_bilinear4(p, w, h, x, y, edge);                                                        \
        return s;                                                                                                      \
    }

DEFINE(from_floats, float)
DEFINE(from_bytes, unsigned char)

KILN_COMPUTE static void sample_floats(const float *pixels, int w, int h, kiln_edge edge, const kiln_float2 *at,
                                       Samples *out) {
    for (int k = 0; k < N; k++)
        out[k] = from_floats(pixels, w, h, edge, at[k].x, at[k].y, k);
}

KILN_COMPUTE static void sample_bytes(const unsigned char *pixels, int w, int h, kiln_edge edge, const kiln_float2 *at,
                                      Samples *out) {
    for (int k = 0; k < N; k++)
        out[k] = from_bytes(pixels, w, h, edge, at[k].x, at[k].y, k);
}

static union {
    Samples samples[N];
    float parts[N * PARTS];
} results;

static void show(void) {
    for (int i = 0; i < N * PARTS; i++)
        printf("%.6f\n", (double)results.parts[i]);
}

int main(void) {
    static const float extremes[] = {NAN, INFINITY, -INFINITY, 3e9f, -3e9f, 1e30f, -0.0f, 0.5f};
    float *floats = malloc(sizeof(float[H][W][CHANNELS]));
    unsigned char *bytes = malloc(sizeof(unsigned char[H][W][CHANNELS]));
    for (int i = 0; i < H * W * CHANNELS; i++)
        bytes[i] = (unsigned char)(i * 89), floats[i] = (float)(i * 37 % 64) / 8;
    kiln_float2 at[N];
    for (int k = 0; k < N; k++)
        at[k] = kiln_make_float2((float)(k * 29 % 301 - 150) / 8, (float)(k * 17 % 211 - 105) / 8);
    for (int k = 0; k < 8; k++)
        at[k].x = at[k + 4].y = extremes[k];
    for (kiln_edge edge = KILN_EDGE_CLAMP; edge <= KILN_EDGE_MIRROR; edge++) {
        sample_floats(floats, W, H, edge, at, results.samples);
        show();
        sample_bytes(bytes, W, H, edge, at, results.samples);
        show();
    }
    sample_bytes(bytes, 1, 1, KILN_EDGE_MIRROR, at, results.samples);
    show();
    free(floats);
    free(bytes);
}
