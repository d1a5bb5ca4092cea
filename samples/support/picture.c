/* PNG files, through libpng's simplified interface. */
#include "picture.h"
#include "common.h"

#include <png.h>

Picture picture_new(int width, int height) {
    return (Picture){width, height, allocate((size_t)width * (size_t)height, sizeof(Pixel))};
}

Picture picture_read(const char *path) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path))
        fail("cannot read %s: %s", path, png.message);
    if (png.width > PICTURE_MAX_SIDE || png.height > PICTURE_MAX_SIDE)
        fail("cannot use %s: it is %u by %u pixels, and the limit is %d a side", path, png.width, png.height,
             PICTURE_MAX_SIDE);
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    Picture picture = picture_new((int)png.width, (int)png.height);
    if (!png_image_finish_read(&png, NULL, picture.pixels, 0, NULL))
        fail("cannot read %s: %s", path, png.message);
    return picture;
}

void picture_write(const Picture *picture, const char *path) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)picture->width,
                     .height = (png_uint_32)picture->height,
                     .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&png, path, 0, picture->pixels, 0, NULL))
        fail("cannot write %s: %s", path, png.message);
}
