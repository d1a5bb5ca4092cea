/* The steps of a radix sort, as compute functions. A key is one or two 32-bit words, the low one first. */
#ifndef KILN_RADIX_H
#define KILN_RADIX_H

#include <kiln/sort.h>
#include <stdint.h>

/* One thread takes a block of keys in order, which makes the sort stable. */
enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, BLOCK_KEYS = 1024 };

typedef struct {
    int64_t count, blocks;
    int words;
    kiln_key_kind kind;
} KeyLayout;

/* The bits in which some two ranks differ. */
KILN_COMPUTE uint64_t kiln_radix_varying_bits(KeyLayout layout, const uint32_t *keys);

/* Fills `starts[digit * blocks + block]` with the place where that block's first key with that digit belongs. */
KILN_COMPUTE void kiln_radix_find_starts(KeyLayout layout, int shift, const uint32_t *keys, uint32_t *starts);

/* Moves the keys to those places. `new_origins`, unless null, gets each key's index from before the first pass, in
 * which `origins` is null. */
KILN_COMPUTE void kiln_radix_scatter(KeyLayout layout, int shift, const uint32_t *starts, const uint32_t *keys,
                                     uint32_t *new_keys, const uint32_t *origins, uint32_t *new_origins);

/* Row i of `to` becomes row `origins[i]` of `from`. */
KILN_COMPUTE void kiln_radix_gather_words(int64_t rows, int64_t width, const uint32_t *origins, const uint32_t *from,
                                          uint32_t *to);
KILN_COMPUTE void kiln_radix_gather_bytes(int64_t rows, int64_t width, const uint32_t *origins, const uint8_t *from,
                                          uint8_t *to);

KILN_COMPUTE void kiln_radix_copy_words(int64_t count, const uint32_t *from, uint32_t *to);
KILN_COMPUTE void kiln_radix_copy_bytes(int64_t count, const uint8_t *from, uint8_t *to);
KILN_COMPUTE void kiln_radix_clear_words(int64_t count, uint32_t *words);

#endif
