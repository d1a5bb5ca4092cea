/* What the tests of this folder print of an array. */
#include <stddef.h>

static unsigned hash(const void *array, size_t bytes) {
    unsigned h = 0;
    for (size_t i = 0; i < bytes; i++)
        h = h * 31 + ((const unsigned char *)array)[i];
    return h;
}
