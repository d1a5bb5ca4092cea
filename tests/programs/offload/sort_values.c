// Values of several sizes and alignments follow their keys, and keep their order where keys are equal.
// parallel: kiln_sort_by_key 70001
#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 70001, DISTINCT = 1009 };

static float key_of(size_t i) { return (float)(i * 7919 % DISTINCT) - 500; }
static unsigned char byte_of(size_t i, size_t k) { return (unsigned char)((i >> k % 3 * 8) + k); }

/* Walks the keys in the order that a stable sort gives. */
static int misplaced(size_t count, const float *keys, const unsigned char *values, size_t size) {
    int wrong = 0;
    for (size_t place = 0, key = 0; key < DISTINCT; key++) {
        size_t first = 0;
        while (key_of(first) != (float)key - 500)
            first++;
        for (size_t i = first; i < count; i += DISTINCT, place++) {
            wrong += keys[place] != key_of(i);
            for (size_t k = 0; k < size; k++)
                wrong += values[place * size + k] != byte_of(i, k);
        }
    }
    return wrong;
}

KILN_COMPUTE static void fill_keys(size_t count, float *keys) {
    for (size_t i = 0; i < count; i++)
        keys[i] = key_of(i);
}

static int check(size_t count, size_t size, size_t offset) {
    static float keys[MOST];
    unsigned char *block = calloc(count * size + offset, 1), *bytes = block + offset;
    unsigned char(*values)[size] = (void *)bytes;
    fill_keys(count, keys);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < size; k++)
            values[i][k] = byte_of(i, k);
    int wrong = kiln_sort_by_key(keys, values, count) != KILN_OK;
    wrong += misplaced(count, keys, bytes, size);
    free(block);
    printf("%zu values of %zu bytes: %d misplaced\n", count, size, wrong);
    return wrong;
}

int main(void) {
    int wrong = check(MOST, 4, 0);
    wrong += check(3000, 1, 0);
    wrong += check(3000, 7, 0);
    wrong += check(3000, 8, 1);
    wrong += check(3000, 24, 0);
    wrong += check(3, 100000, 0);
    return wrong != 0;
}
