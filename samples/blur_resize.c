/* Blurs a PNG and resizes it: four nests whose intermediate pictures never leave the device. */
#include "support/common.h"
#include "support/picture.h"
#include "support/table.h"

#include <kiln.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_RADIUS = 1024 };

/* Light adds up linearly, and a transparent pixel must not tint its neighbours. So the work is done on linear colours
 * that are multiplied by their alpha. */
static float to_linear(unsigned char channel) {
    float value = (float)channel / 255;
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static unsigned char to_byte(float value) { return (unsigned char)(255 * fminf(value, 1) + 0.5f); }

static unsigned char from_linear(float value) {
    return to_byte(value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f);
}

static kiln_float4 decode(Pixel pixel) {
    kiln_float4 opaque = {to_linear(pixel.red), to_linear(pixel.green), to_linear(pixel.blue), 1};
    return kiln_mul(opaque, (float)pixel.alpha / 255);
}

static Pixel encode(kiln_float4 colour) {
    kiln_float4 opaque = kiln_div(colour, fmaxf(colour.w, 1e-6f));
    return (Pixel){from_linear(opaque.x), from_linear(opaque.y), from_linear(opaque.z), to_byte(colour.w)};
}

/* `weights` has 2 * radius + 1 elements. False if memory is short. */
KILN_COMPUTE static bool blur_and_resize(int width, int height, const Pixel *in, int radius, const float *weights,
                                         int new_width, int new_height, Pixel *out) {
    kiln_float4 *colours = calloc((size_t)width * (size_t)height, sizeof *colours);
    kiln_float4 *across = calloc((size_t)width * (size_t)height, sizeof *across);
    if (!colours || !across) {
        free(colours);
        free(across);
        return false;
    }

    for (int i = 0; i < width * height; i++)
        colours[i] = decode(in[i]);

    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            kiln_float4 sum = {0, 0, 0, 0};
            for (int k = -radius; k <= radius; k++) {
                int column = kiln_edge_index(x + k, width, KILN_EDGE_CLAMP);
                sum = kiln_add(sum, kiln_mul(colours[y * width + column], weights[k + radius]));
            }
            across[y * width + x] = sum;
        }

    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            kiln_float4 sum = {0, 0, 0, 0};
            for (int k = -radius; k <= radius; k++) {
                int row = kiln_edge_index(y + k, height, KILN_EDGE_CLAMP);
                sum = kiln_add(sum, kiln_mul(across[row * width + x], weights[k + radius]));
            }
            colours[y * width + x] = sum;
        }

    const float *channels = (const float *)colours;
    float step_x = (float)width / (float)new_width, step_y = (float)height / (float)new_height;
    for (int y = 0; y < new_height; y++)
        for (int x = 0; x < new_width; x++) {
            float at_x = ((float)x + 0.5f) * step_x, at_y = ((float)y + 0.5f) * step_y;
            out[y * new_width + x] =
                encode(kiln_sample_bilinear4(channels, width, height, at_x, at_y, KILN_EDGE_CLAMP));
        }

    free(colours);
    free(across);
    return true;
}

/* Fills in a Gaussian that sums to 1, and returns its radius. */
static int make_weights(double sigma, float weights[2 * MOST_RADIUS + 1]) {
    int radius = (int)fmin(ceil(3 * sigma), MOST_RADIUS);
    double total = 0;
    for (int k = -radius; k <= radius; k++)
        total += weights[k + radius] = k ? (float)exp(-0.5 * (k / sigma) * (k / sigma)) : 1;
    for (int k = 0; k <= 2 * radius; k++)
        weights[k] /= (float)total;
    return radius;
}

static double parse_sigma(const char *text) {
    char *end;
    double sigma = strtod(text, &end);
    if (end == text || *end || !(sigma >= 0 && 3 * sigma <= MOST_RADIUS))
        fail("the blur must be a number of pixels from 0 to %d, not '%s'", MOST_RADIUS / 3, text);
    return sigma;
}

int main(int argc, char **argv) {
    const char *usage = "INPUT.png OUTPUT.png [NEW_WIDTH [BLUR]]";
    check_usage(argc, argv, 4, usage);
    if (argc < 3)
        fail("usage: %s %s", argv[0], usage);
    double sigma = argc > 4 ? parse_sigma(argv[4]) : 2;
    int new_width = argc > 3 ? parse_number(argv[3], "the new width", 1, PICTURE_MAX_SIDE) : 0;
    Picture in = picture_read(argv[1]);
    if (new_width == 0)
        new_width = (in.width + 1) / 2;
    int new_height = (new_width * in.height + in.width - 1) / in.width;
    if (new_height > PICTURE_MAX_SIDE)
        fail("the new height would be %d pixels, and the limit is %d", new_height, PICTURE_MAX_SIDE);
    Picture out = picture_new(new_width, new_height);
    float weights[2 * MOST_RADIUS + 1] = {0};
    int radius = make_weights(sigma, weights);

    printf("Blurring %d by %d pixels by %g, and resizing them to %d by %d\n\n", in.width, in.height, sigma, out.width,
           out.height);
    Table table = {.outputs = {{.data = out.pixels,
                                .count = (size_t)(out.width * out.height) * sizeof(Pixel),
                                .type = BYTES,
                                .tolerance = 1.5 / 255}}};
    while (table_next_row(&table)) {
        if (!blur_and_resize(in.width, in.height, in.pixels, radius, weights, out.width, out.height, out.pixels))
            fail("out of memory");
        table_add_call(&table);
    }

    picture_write(&out, argv[2]);
    printf("\nWrote %s\n", argv[2]);
    free(in.pixels);
    free(out.pixels);
    return table.failed;
}
