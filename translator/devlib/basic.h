/* The functions that take a number apart or choose between two: classification, minimum and maximum, exponents. */
#pragma once

#include "real.h"

static inline _Bool is_normal(real x) { return magnitude_bits(x) - HIDDEN_BIT < INFINITY_BITS - HIDDEN_BIT; }
static inline _Bool are_unordered(real x, real y) { return is_nan(x) || is_nan(y); }
static inline _Bool is_less(real x, real y) { return !are_unordered(x, y) && x < y; }
static inline _Bool is_at_most(real x, real y) { return !are_unordered(x, y) && x <= y; }
static inline int sign_of_infinity(real x) { return !is_infinite(x) ? 0 : is_negative(x) ? -1 : 1; }

static inline int classify(int if_nan, int if_infinite, int if_normal, int if_subnormal, int if_zero, real x) {
    if (!is_finite(x))
        return is_nan(x) ? if_nan : if_infinite;
    return is_normal(x) ? if_normal : is_zero(x) ? if_zero : if_subnormal;
}

/* An integer that sorts as x does, with -0 before +0. */
static inline signed_word rank_of(real x) {
    word bits = bits_of(x);
    return (signed_word)(bits ^ (word)((signed_word)bits >> (WORD_BITS - 1)) >> 1);
}

static inline real minimum_of(real x, real y) { return is_nan(y) || (!is_nan(x) && rank_of(x) < rank_of(y)) ? x : y; }
static inline real maximum_of(real x, real y) { return is_nan(y) || (!is_nan(x) && rank_of(x) > rank_of(y)) ? x : y; }
static inline real positive_difference(real x, real y) { return is_at_most(x, y) ? 0 : x - y; }

static inline real next_after(real x, real toward) {
    if (are_unordered(x, toward))
        return not_a_number();
    if (bits_of(x) == bits_of(toward) || (is_zero(x) && is_zero(toward)))
        return toward;
    if (is_zero(x))
        return with_sign(from_bits(1), toward);
    _Bool outward = (rank_of(x) < rank_of(toward)) != is_negative(x);
    return from_bits(outward ? bits_of(x) + 1 : bits_of(x) - 1);
}

static inline real times_power_of_two(real x, int exponent) {
    unpacked parts = unpack(x);
    int bounded = min_int(max_int(exponent, -4 * BIAS), 4 * BIAS);
    return is_finite_nonzero(x) ? with_sign(pack(digits_of(parts.mantissa) << 2, parts.exponent + bounded), x) : x;
}

static inline int saturated_exponent(long n) { return n > 4L * BIAS ? 4 * BIAS : n < -4L * BIAS ? -4 * BIAS : (int)n; }

static inline real split_exponent(real x, int *exponent) {
    unpacked parts = unpack(x);
    *exponent = is_finite_nonzero(x) ? parts.exponent + 1 : 0;
    return is_finite_nonzero(x) ? with_sign(R(0.5) * parts.mantissa, x) : x;
}

/* FP_ILOGB0 and FP_ILOGBNAN are the host's. */
static inline int integer_exponent(real x) {
#if defined(__x86_64__) || defined(__i386__)
    int of_zero = -__INT_MAX__ - 1, of_nan = -__INT_MAX__ - 1;
#else
    int of_zero = -__INT_MAX__, of_nan = __INT_MAX__;
#endif
    return is_zero(x) ? of_zero : is_nan(x) ? of_nan : is_infinite(x) ? __INT_MAX__ : unpack(x).exponent;
}

static inline real real_exponent(real x) {
    return is_zero(x) ? -infinity() : is_finite(x) ? (real)unpack(x).exponent : magnitude(x);
}
