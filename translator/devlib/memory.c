/* The functions of string.h and strings.h that take a size. */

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

void *kiln_lib_mempcpy(void *to, const void *from, unsigned long count) {
    return (char *)kiln_lib_memcpy(to, from, count) + count;
}

void kiln_lib_bzero(void *to, unsigned long count) { kiln_lib_memset(to, 0, count); }

void *kiln_lib_memmove(void *to, const void *from, unsigned long count) {
    if ((unsigned long)to - (unsigned long)from >= count)
        return kiln_lib_memcpy(to, from, count);
    for (long i = (long)count - 1; i >= 0; i--)
        ((unsigned char *)to)[i] = ((const unsigned char *)from)[i];
    return to;
}

void kiln_lib_bcopy(const void *from, void *to, unsigned long count) { kiln_lib_memmove(to, from, count); }

int kiln_lib_memcmp(const void *a, const void *b, unsigned long count) {
    int difference = 0;
    for (unsigned long i = 0; i < count && !difference; i++)
        difference = ((const unsigned char *)a)[i] - ((const unsigned char *)b)[i];
    return difference;
}

int kiln_lib_bcmp(const void *a, const void *b, unsigned long count) { return kiln_lib_memcmp(a, b, count); }

void *kiln_lib_memchr(const void *bytes, int wanted, unsigned long count) {
    unsigned long i = 0;
    while (i < count && ((const unsigned char *)bytes)[i] != (unsigned char)wanted)
        i++;
    return i < count ? (char *)bytes + i : 0;
}

void *kiln_lib_memrchr(const void *bytes, int wanted, unsigned long count) {
    while (count > 0 && ((const unsigned char *)bytes)[count - 1] != (unsigned char)wanted)
        count--;
    return count > 0 ? (char *)bytes + (count - 1) : 0;
}

void *kiln_lib_memccpy(void *to, const void *from, int last, unsigned long count) {
    for (unsigned long i = 0; i < count; i++)
        if ((((unsigned char *)to)[i] = ((const unsigned char *)from)[i]) == (unsigned char)last)
            return (char *)to + i + 1;
    return 0;
}

void *kiln_lib_memmem(const void *bytes, unsigned long count, const void *wanted, unsigned long size) {
    for (unsigned long i = 0; i + size <= count; i++)
        if (!kiln_lib_memcmp((const char *)bytes + i, wanted, size))
            return (char *)bytes + i;
    return 0;
}
