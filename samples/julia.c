/* A Julia set, written to a PNG: two loops that become one kernel, unmarked helpers, and math.h. */
#include "support/common.h"
#include "support/picture.h"
#include "support/progress.h"
#include "support/table.h"

#include <kiln.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_STEPS = 300 };

/* The steps of z = z^2 + c until z escapes, with a fraction that hides the bands; negative if it never does. */
static float escape_time(float re, float im, float c_re, float c_im) {
    for (int step = 0; step < MOST_STEPS; step++) {
        float norm = re * re + im * im;
        if (norm > 256)
            return (float)step + 4 - log2f(log2f(norm));
        float next_re = re * re - im * im + c_re;
        im = 2 * re * im + c_im;
        re = next_re;
    }
    return -1;
}

static unsigned char wave(float angle) { return (unsigned char)(127.5f - 127.0f * cosf(angle)); }

static Pixel colour(float time) {
    if (time < 0)
        return (Pixel){0, 0, 0, 255};
    float angle = 0.55f * sqrtf(time);
    return (Pixel){wave(angle - 0.9f), wave(angle - 0.5f), wave(angle), 255};
}

KILN_COMPUTE static void draw(int width, int height, float c_re, float c_im, Pixel *pixels) {
    float scale = 3.2f / (float)width;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float re = scale * ((float)x - 0.5f * (float)width);
            float im = scale * (0.5f * (float)height - (float)y);
            pixels[y * width + x] = colour(escape_time(re, im, c_re, c_im));
        }
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 2, "[WIDTH [OUTPUT.png]]");
    show_progress();
    int width = argc > 1 ? parse_number(argv[1], "the width", 16, PICTURE_MAX_SIDE) : 1920;
    const char *path = argc > 2 ? argv[2] : "julia.png";
    Picture picture = picture_new(width, width * 5 / 8);

    printf("A Julia set of %d by %d pixels\n\n", picture.width, picture.height);
    /* At the set's edge, a multiply-add that one device fuses and another does not leads to another colour. */
    Table table = {.outputs = {{.data = picture.pixels,
                                .count = (size_t)(picture.width * picture.height) * sizeof(Pixel),
                                .type = BYTES,
                                .tolerance = 1.5 / 255,
                                .outliers = 0.04}}};
    while (table_next_row(&table)) {
        draw(picture.width, picture.height, -0.8f, 0.156f, picture.pixels);
        table_add_call(&table);
    }

    picture_write(&picture, path);
    printf("\nWrote %s\n", path);
    free(picture.pixels);
    return table.failed;
}
