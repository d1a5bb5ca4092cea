/* The sort's kernels. kilnc translates this file when the library is built. */
#include "radix.h"

static uint64_t rank_at(const uint32_t *keys, int64_t i, int words, kiln_key_kind kind) {
    uint64_t low = keys[i * words], high = keys[i * words + words - 1];
    return kiln_key_rank(high << 32 | (words == 2 ? low : 0), kind);
}

static unsigned digit_of(uint64_t rank, int shift) { return (unsigned)(rank >> shift) & (DIGITS - 1); }

uint64_t kiln_radix_varying_bits(KeyLayout layout, const uint32_t *keys) {
    uint64_t in_some = 0, in_all = UINT64_MAX;
    for (int64_t i = 0; i < layout.count; i++) {
        uint64_t rank = rank_at(keys, i, layout.words, layout.kind);
        in_some |= rank;
        in_all &= rank;
    }
    return in_some ^ in_all;
}

void kiln_radix_find_starts(KeyLayout layout, int shift, const uint32_t *keys, uint32_t *starts) {
    const int64_t count = layout.count, blocks = layout.blocks;
    for (int64_t block = 0; block < blocks; block++) {
        uint32_t tally[DIGITS] = {0};
        for (int k = 0; k < BLOCK_KEYS; k++)
            if (block * BLOCK_KEYS + k < count)
                tally[digit_of(rank_at(keys, block * BLOCK_KEYS + k, layout.words, layout.kind), shift)]++;
        for (int digit = 0; digit < DIGITS; digit++)
            starts[digit * blocks + block] = tally[digit];
    }
    uint32_t before = 0;
    for (int64_t i = 0; i < DIGITS * blocks; i++) {
        uint32_t here = starts[i];
        starts[i] = before;
        before += here;
    }
}

void kiln_radix_scatter(KeyLayout layout, int shift, const uint32_t *starts, const uint32_t *keys, uint32_t *new_keys,
                        const uint32_t *origins, uint32_t *new_origins) {
    const int64_t count = layout.count, blocks = layout.blocks;
    const int words = layout.words;
    KILN_EXTENT(new_keys, count * words);
    KILN_EXTENT(new_origins, new_origins ? count : 0);
    KILN_PARALLEL
    for (int64_t block = 0; block < blocks; block++) {
        uint32_t next[DIGITS];
        for (int digit = 0; digit < DIGITS; digit++)
            next[digit] = starts[digit * blocks + block];
        for (int k = 0; k < BLOCK_KEYS; k++) {
            int64_t i = block * BLOCK_KEYS + k;
            if (i < count) {
                int64_t place = next[digit_of(rank_at(keys, i, words, layout.kind), shift)]++;
                new_keys[place * words] = keys[i * words];
                if (words == 2)
                    new_keys[place * 2 + 1] = keys[i * 2 + 1];
                if (new_origins)
                    new_origins[place] = origins ? origins[i] : (uint32_t)i;
            }
        }
    }
}

void kiln_radix_gather_words(int64_t rows, int64_t width, const uint32_t *origins, const uint32_t *from, uint32_t *to) {
    KILN_EXTENT(from, rows * width);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t k = 0; k < width; k++)
            to[i * width + k] = from[origins[i] * width + k];
}

void kiln_radix_gather_bytes(int64_t rows, int64_t width, const uint32_t *origins, const uint8_t *from, uint8_t *to) {
    KILN_EXTENT(from, rows * width);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t k = 0; k < width; k++)
            to[i * width + k] = from[origins[i] * width + k];
}

void kiln_radix_copy_words(int64_t count, const uint32_t *from, uint32_t *to) {
    for (int64_t i = 0; i < count; i++)
        to[i] = from[i];
}

void kiln_radix_copy_bytes(int64_t count, const uint8_t *from, uint8_t *to) {
    for (int64_t i = 0; i < count; i++)
        to[i] = from[i];
}

void kiln_radix_clear_words(int64_t count, uint32_t *words) {
    for (int64_t i = 0; i < count; i++)
        words[i] = 0;
}
