/* A stable, ascending sort of 32- and 64-bit integers, floats and doubles:
 *
 *     kiln_status kiln_sort(KEY *keys, size_t count);
 *     kiln_status kiln_sort_by_key(KEY *keys, VALUE *values, size_t count);
 *
 * -0 and +0 are equal. All NaNs are equal, and come last. With KILN_RUNTIME or __KILN__ the sort runs on the chosen
 * device. Otherwise it is inline and needs no library. */
#ifndef KILN_SORT_H
#define KILN_SORT_H

#include "control.h"
#include "marks.h"

typedef enum { KILN_KEY_UNSIGNED = 1, KILN_KEY_SIGNED, KILN_KEY_FLOAT, KILN_KEY_DOUBLE } kiln_key_kind;

/* A key's bits, with its highest bit in bit 63. */
typedef __UINT64_TYPE__ kiln_key_bits;

/* Keys sort as their ranks do. The lower half of a 32-bit key's rank is zero. */
static __inline__ kiln_key_bits kiln_key_rank(kiln_key_bits bits, kiln_key_kind kind) {
    const kiln_key_bits one = 1, sign = one << 63, size = bits & ~sign;
    const kiln_key_bits infinity = sign - (one << (kind == KILN_KEY_FLOAT ? 55 : 52));
    if (kind == KILN_KEY_UNSIGNED || kind == KILN_KEY_SIGNED)
        return kind == KILN_KEY_SIGNED ? bits ^ sign : bits;
    if (size > infinity)
        return sign + infinity + (one << 32);
    return bits & sign ? sign - size : sign + size;
}

#if defined(__KILN__) && !defined(KILN_GENERATED)

/* To the translator these are compute functions of another file, so that a caller's data stays on the device. */
KILN_COMPUTE kiln_status kiln_sort(void *keys, size_t count);
KILN_COMPUTE kiln_status kiln_sort_by_key(void *keys, void *values, size_t count);

#else

#define kiln_sort(keys, count)                                                                                         \
    kiln_sort_at(keys, KILN_KEY_KIND(keys), sizeof *(keys), NULL, 0, count, __FILE__, __LINE__)
#define kiln_sort_by_key(keys, values, count)                                                                          \
    kiln_sort_at(keys, KILN_KEY_KIND(keys), sizeof *(keys), values, KILN_VALUE_SIZE(values), count, __FILE__, __LINE__)

/* clang-format off */
#define KILN_KEY_TYPES(F)                                                                                              \
    F(int, KILN_KEY_SIGNED) F(long, KILN_KEY_SIGNED) F(long long, KILN_KEY_SIGNED)                                     \
    F(unsigned, KILN_KEY_UNSIGNED) F(unsigned long, KILN_KEY_UNSIGNED) F(unsigned long long, KILN_KEY_UNSIGNED)        \
    F(float, KILN_KEY_FLOAT) F(double, KILN_KEY_DOUBLE)
#ifdef __cplusplus
#define KILN_KEY_CASE(T, kind) __extension__ char (&kiln_key_kind_as_size(T *))[kind];
extern "C++" { KILN_KEY_TYPES(KILN_KEY_CASE) }
#define KILN_KEY_KIND(keys) static_cast<kiln_key_kind>(sizeof kiln_key_kind_as_size(keys))
#define KILN_VALUE_SIZE(values) sizeof *(values)
#else
#define KILN_KEY_CASE(T, kind) , T *: kind
#define KILN_KEY_KIND(keys) (__extension__ _Generic((keys) KILN_KEY_TYPES(KILN_KEY_CASE)))
/* The array type refuses a pointer to void, whose elements gcc would take for bytes. */
#define KILN_VALUE_SIZE(values) sizeof(__typeof__(*(values))[1])
#endif
/* clang-format on */

#endif

#if defined(KILN_RUNTIME) || defined(__KILN__)

#ifdef __cplusplus
extern "C"
#endif
    kiln_status
    kiln_sort_at(void *keys, kiln_key_kind kind, size_t key_size, void *values, size_t value_size, size_t count,
                 const char *file, int line);

#else

static __inline__ size_t kiln_key_digit(const char *key, kiln_key_kind kind, size_t key_size, size_t shift) {
    kiln_key_bits bits;
    __UINT32_TYPE__ narrow;
    if (key_size == sizeof bits) {
        __builtin_memcpy(&bits, key, sizeof bits);
    } else {
        __builtin_memcpy(&narrow, key, sizeof narrow);
        bits = (kiln_key_bits)narrow << 32;
    }
    return (size_t)(kiln_key_rank(bits, kind) >> shift & 255);
}

/* Copies keys[0] and values[0] to keys[1] and values[1], in the order of one byte of the ranks. */
static __inline__ void kiln_sort_by_digit(char *const keys[2], kiln_key_kind kind, size_t key_size,
                                          char *const values[2], size_t value_size, size_t count, size_t shift) {
    size_t next[257] = {0}, i;
    for (i = 0; i < count; i++)
        next[kiln_key_digit(keys[0] + i * key_size, kind, key_size, shift) + 1]++;
    for (i = 1; i < 256; i++)
        next[i] += next[i - 1];
    for (i = 0; i < count; i++) {
        size_t place = next[kiln_key_digit(keys[0] + i * key_size, kind, key_size, shift)]++;
        __builtin_memcpy(keys[1] + place * key_size, keys[0] + i * key_size, key_size);
        if (value_size)
            __builtin_memcpy(values[1] + place * value_size, values[0] + i * value_size, value_size);
    }
}

static __inline__ kiln_status kiln_sort_at(void *keys, kiln_key_kind kind, size_t key_size, void *values,
                                           size_t value_size, size_t count, const char *file, int line) {
    char *key_sides[3], *value_sides[3], *spare;
    size_t pass;
    (void)file, (void)line;
    if (count < 2)
        return KILN_OK;
    if (!keys || (value_size && !values))
        return KILN_ERROR_RANGE;
    if (count > 0xffffffffU)
        return KILN_ERROR_LIMIT;
    spare = (char *)__builtin_calloc(count, key_size + value_size);
    if (!spare)
        return KILN_ERROR_OUT_OF_MEMORY;
    key_sides[0] = key_sides[2] = (char *)keys, key_sides[1] = spare;
    value_sides[0] = value_sides[2] = (char *)values, value_sides[1] = spare + count * key_size;
    for (pass = 0; pass < key_size; pass++)
        kiln_sort_by_digit(key_sides + pass % 2, kind, key_size, value_sides + pass % 2, value_size, count,
                           64 - 8 * (key_size - pass));
    __builtin_free(spare);
    return KILN_OK;
}

#endif

#endif
