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

/* The translator takes these where both ends are aligned and the size is a whole number of words. */
void *kiln_lib_memcpy_words(void *to, const void *from, unsigned long size) {
    for (unsigned long i = 0; i < size / 4; i++)
        ((unsigned *)to)[i] = ((const unsigned *)from)[i];
    return to;
}

void *kiln_lib_memset_words(void *to, int value, unsigned long size) {
    for (unsigned long i = 0; i < size / 4; i++)
        ((unsigned *)to)[i] = (unsigned char)value * 0x01010101u;
    return to;
}
