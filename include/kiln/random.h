/* Random numbers that depend only on a seed and a position, so that any thread can draw any of them, and every device
 * and plain C draw the same. The generator is Philox4x32-10. It is not for secrets. */
#ifndef KILN_RANDOM_H
#define KILN_RANDOM_H

#include "vector.h"

/* One of a seed's 2^64 streams, and how far it has been read. */
typedef struct {
    __UINT64_TYPE__ seed, stream, position;
} kiln_rng;

#define KILN_PHILOX_ROUND                                                                                              \
    first = (__UINT64_TYPE__)0xD2511F53u * a;                                                                          \
    second = (__UINT64_TYPE__)0xCD9E8D57u * c;                                                                         \
    a = (unsigned)(second >> 32) ^ b ^ low_key;                                                                        \
    b = (unsigned)second;                                                                                              \
    c = (unsigned)(first >> 32) ^ d ^ high_key;                                                                        \
    d = (unsigned)first;                                                                                               \
    low_key += 0x9E3779B9u;                                                                                            \
    high_key += 0xBB67AE85u

/* The first 64 bits of the block. The rounds are written out, since some drivers cap a thread's loop passes. */
KILN_INLINE __UINT64_TYPE__ kiln_random_at(__UINT64_TYPE__ seed, __UINT64_TYPE__ stream, __UINT64_TYPE__ position) {
    unsigned a = (unsigned)position, b = (unsigned)(position >> 32), c = (unsigned)stream, d = (unsigned)(stream >> 32);
    unsigned low_key = (unsigned)seed, high_key = (unsigned)(seed >> 32);
    __UINT64_TYPE__ first, second;
    KILN_PHILOX_ROUND;
    KILN_PHILOX_ROUND;
    KILN_PHILOX_ROUND;
    KILN_PHILOX_ROUND;
    KILN_PHILOX_ROUND;
    KILN_PHILOX_ROUND;
    KILN_PHILOX_ROUND;
    KILN_PHILOX_ROUND;
    KILN_PHILOX_ROUND;
    KILN_PHILOX_ROUND;
    return (__UINT64_TYPE__)a << 32 | b;
}

#undef KILN_PHILOX_ROUND

/* The number at a position of stream 0. Floats lie in [0, 1), and kiln_random_below's number in [0, count). */
KILN_INLINE __UINT64_TYPE__ kiln_random_u64(__UINT64_TYPE__ seed, __UINT64_TYPE__ position) {
    return kiln_random_at(seed, 0, position);
}

KILN_INLINE float kiln_bits_to_float(__UINT64_TYPE__ bits) { return (float)(int)(bits >> 40) * (1.0f / 16777216.0f); }

KILN_INLINE double kiln_bits_to_double(__UINT64_TYPE__ bits) {
    return (double)(__INT64_TYPE__)(bits >> 11) * (1.0 / 9007199254740992.0);
}

/* The top of the whole 96-bit product, so that the bias stays below 2^-32. */
KILN_INLINE unsigned kiln_bits_below(__UINT64_TYPE__ bits, unsigned count) {
    return (unsigned)(((bits >> 32) * count + ((bits & 0xFFFFFFFFu) * count >> 32)) >> 32);
}

KILN_INLINE unsigned kiln_random_u32(__UINT64_TYPE__ seed, __UINT64_TYPE__ position) {
    return (unsigned)(kiln_random_u64(seed, position) >> 32);
}

KILN_INLINE float kiln_random_float(__UINT64_TYPE__ seed, __UINT64_TYPE__ position) {
    return kiln_bits_to_float(kiln_random_u64(seed, position));
}

KILN_INLINE double kiln_random_double(__UINT64_TYPE__ seed, __UINT64_TYPE__ position) {
    return kiln_bits_to_double(kiln_random_u64(seed, position));
}

KILN_INLINE unsigned kiln_random_below(__UINT64_TYPE__ seed, __UINT64_TYPE__ position, unsigned count) {
    return kiln_bits_below(kiln_random_u64(seed, position), count);
}

/* For an iteration that draws several numbers: give each its own stream. */
KILN_INLINE kiln_rng kiln_rng_init(__UINT64_TYPE__ seed, __UINT64_TYPE__ stream) {
    kiln_rng rng;
    rng.seed = seed;
    rng.stream = stream;
    rng.position = 0;
    return rng;
}

KILN_INLINE __UINT64_TYPE__ kiln_rng_u64(kiln_rng *rng) {
    return kiln_random_at(rng->seed, rng->stream, rng->position++);
}

KILN_INLINE unsigned kiln_rng_u32(kiln_rng *rng) { return (unsigned)(kiln_rng_u64(rng) >> 32); }

KILN_INLINE float kiln_rng_float(kiln_rng *rng) { return kiln_bits_to_float(kiln_rng_u64(rng)); }

KILN_INLINE double kiln_rng_double(kiln_rng *rng) { return kiln_bits_to_double(kiln_rng_u64(rng)); }

KILN_INLINE unsigned kiln_rng_below(kiln_rng *rng, unsigned count) { return kiln_bits_below(kiln_rng_u64(rng), count); }

#endif
