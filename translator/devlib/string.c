/* The parts of string.h that kernels can call. */

void *kiln_lib_memcpy(void *to, const void *from, unsigned long count) {
    for (unsigned long i = 0; i < count; i++)
        ((unsigned char *)to)[i] = ((const unsigned char *)from)[i];
    return to;
}

void *kiln_lib_memset(void *to, int value, unsigned long count) {
    for (unsigned long i = 0; i < count; i++)
        ((unsigned char *)to)[i] = (unsigned char)value;
    return to;
}
