/* PNG files as 8-bit sRGB pixels with straight alpha. What fails prints why and exits with status 1. */
#ifndef SAMPLES_PICTURE_H
#define SAMPLES_PICTURE_H

typedef struct {
    unsigned char red, green, blue, alpha;
} Pixel;

typedef struct {
    int width, height;
    Pixel *pixels; /* row by row; the caller frees them */
} Picture;

/* So that an int can index every channel. */
enum { PICTURE_MAX_SIDE = 16384 };

Picture picture_new(int width, int height);
Picture picture_read(const char *path);
void picture_write(const Picture *picture, const char *path);

#endif
