/* Sampling of images held in plain arrays of float or unsigned char: row after row, with channels side by side.
 *
 * Coordinates are in pixels, and pixel (i, j) has its centre at (i + 0.5, j + 0.5). Width and height are at least 1. */
#ifndef KILN_IMAGE_H
#define KILN_IMAGE_H

#include "vector.h"

/* What lies beyond the row abcd. */
typedef enum kiln_edge {
    KILN_EDGE_CLAMP, /* aaaa|abcd|dddd */
    KILN_EDGE_WRAP,  /* abcd|abcd|abcd */
    KILN_EDGE_MIRROR /* dcba|abcd|dcba */
} kiln_edge;

/* Every edge ends in the clamp, from which the translator learns which memory is read. */
KILN_INLINE int kiln_edge_index(int i, int size, kiln_edge edge) {
    int k = i;
    if (edge != KILN_EDGE_CLAMP) {
        int folded = i < 0 ? -1 - i : i, period = folded / size, rest = folded - period * size;
        k = (edge == KILN_EDGE_WRAP ? i < 0 : period & 1) ? size - 1 - rest : rest;
    }
    return k < 0 ? 0 : k > size - 1 ? size - 1 : k;
}

/* The floor of a coordinate, kept to where converting it is defined. NaN gives the lower end. */
KILN_INLINE int kiln_pixel_index(float x) {
    float limit = 1073741824.0f, bounded = x > limit ? limit : x > -limit ? x : -limit;
    int i = (int)bounded;
    return (float)i > bounded ? i - 1 : i;
}

KILN_INLINE float kiln_pixel_weight(float x, int i) {
    float t = x - (float)i;
    return t > 0 && t <= 1 ? t : 0;
}

/* A neighbour without weight has no say, even when it is infinite or NaN. */
KILN_INLINE float kiln_pixel_blend(float a, float b, float t) { return t > 0 ? a + t * (b - a) : a; }

/* clang-format off */

/* The forms for images of one, three and four channels. */
#define KILN_DEFINE_WHOLE_PIXELS(f, T, C)                                                                              \
    KILN_INLINE float f(const T *pixels, int w, int h, C x, C y, kiln_edge edge) {                                     \
        return f##_channel(pixels, w, h, 1, 0, x, y, edge);                                                            \
    }                                                                                                                  \
    KILN_INLINE kiln_float3 f##3(const T *pixels, int w, int h, C x, C y, kiln_edge edge) {                            \
        return kiln_make_float3(KILN_EACH3(KILN_PART_OF_3_CHANNELS, f##_channel));                                     \
    }                                                                                                                  \
    KILN_INLINE kiln_float4 f##4(const T *pixels, int w, int h, C x, C y, kiln_edge edge) {                            \
        return kiln_make_float4(KILN_EACH4(KILN_PART_OF_4_CHANNELS, f##_channel));                                     \
    }
#define KILN_PART_OF_3_CHANNELS(c, k, f) f(pixels, w, h, 3, k, x, y, edge)
#define KILN_PART_OF_4_CHANNELS(c, k, f) f(pixels, w, h, 4, k, x, y, edge)

#define KILN_DEFINE_SAMPLING(P, T)                                                                                     \
    KILN_INLINE float P##_texel_channel(const T *pixels, int w, int h, int channels, int channel, int i, int j,        \
                                        kiln_edge edge) {                                                              \
        __PTRDIFF_TYPE__ row = kiln_edge_index(j, h, edge), column = kiln_edge_index(i, w, edge);                      \
        return pixels[(row * w + column) * channels + channel];                                                        \
    }                                                                                                                  \
    KILN_INLINE float P##_sample_nearest_channel(const T *pixels, int w, int h, int channels, int channel, float x,    \
                                                 float y, kiln_edge edge) {                                            \
        return P##_texel_channel(pixels, w, h, channels, channel, kiln_pixel_index(x), kiln_pixel_index(y), edge);     \
    }                                                                                                                  \
    KILN_INLINE float P##_sample_bilinear_channel(const T *pixels, int w, int h, int channels, int channel, float x,   \
                                                  float y, kiln_edge edge) {                                           \
        int i = kiln_pixel_index(x - 0.5f), j = kiln_pixel_index(y - 0.5f);                                            \
        float s = kiln_pixel_weight(x - 0.5f, i), t = kiln_pixel_weight(y - 0.5f, j);                                  \
        float a = P##_texel_channel(pixels, w, h, channels, channel, i, j, edge);                                      \
        float b = P##_texel_channel(pixels, w, h, channels, channel, i + 1, j, edge);                                  \
        float c = P##_texel_channel(pixels, w, h, channels, channel, i, j + 1, edge);                                  \
        float d = P##_texel_channel(pixels, w, h, channels, channel, i + 1, j + 1, edge);                              \
        return kiln_pixel_blend(kiln_pixel_blend(a, b, s), kiln_pixel_blend(c, d, s), t);                              \
    }                                                                                                                  \
    KILN_DEFINE_WHOLE_PIXELS(P##_texel, T, int)                                                                        \
    KILN_DEFINE_WHOLE_PIXELS(P##_sample_nearest, T, float)                                                             \
    KILN_DEFINE_WHOLE_PIXELS(P##_sample_bilinear, T, float)

KILN_DEFINE_SAMPLING(kiln_float, float)
KILN_DEFINE_SAMPLING(kiln_uchar, unsigned char)

#ifndef __cplusplus

#define KILN_BY_PIXEL(pixels, f) (__extension__ _Generic(*(pixels), float: kiln_float##f, unsigned char: kiln_uchar##f))

#define kiln_texel(p, w, h, i, j, edge) KILN_BY_PIXEL(p, _texel)(p, w, h, i, j, edge)
#define kiln_texel3(p, w, h, i, j, edge) KILN_BY_PIXEL(p, _texel3)(p, w, h, i, j, edge)
#define kiln_texel4(p, w, h, i, j, edge) KILN_BY_PIXEL(p, _texel4)(p, w, h, i, j, edge)
#define kiln_texel_channel(p, w, h, channels, channel, i, j, edge)                                                     \
    KILN_BY_PIXEL(p, _texel_channel)(p, w, h, channels, channel, i, j, edge)

#define kiln_sample_nearest(p, w, h, x, y, edge) KILN_BY_PIXEL(p, _sample_nearest)(p, w, h, x, y, edge)
#define kiln_sample_nearest3(p, w, h, x, y, edge) KILN_BY_PIXEL(p, _sample_nearest3)(p, w, h, x, y, edge)
#define kiln_sample_nearest4(p, w, h, x, y, edge) KILN_BY_PIXEL(p, _sample_nearest4)(p, w, h, x, y, edge)
#define kiln_sample_nearest_channel(p, w, h, channels, channel, x, y, edge)                                            \
    KILN_BY_PIXEL(p, _sample_nearest_channel)(p, w, h, channels, channel, x, y, edge)

#define kiln_sample_bilinear(p, w, h, x, y, edge) KILN_BY_PIXEL(p, _sample_bilinear)(p, w, h, x, y, edge)
#define kiln_sample_bilinear3(p, w, h, x, y, edge) KILN_BY_PIXEL(p, _sample_bilinear3)(p, w, h, x, y, edge)
#define kiln_sample_bilinear4(p, w, h, x, y, edge) KILN_BY_PIXEL(p, _sample_bilinear4)(p, w, h, x, y, edge)
#define kiln_sample_bilinear_channel(p, w, h, channels, channel, x, y, edge)                                           \
    KILN_BY_PIXEL(p, _sample_bilinear_channel)(p, w, h, channels, channel, x, y, edge)

#endif

/* clang-format on */

#endif
