/* The operations that IEEE 754 rounds correctly and Vulkan does not: division, the square root and fma.
 *
 * An estimate from the driver is put right by its remainder. That is small, so integers that wrap around hold it. */
#pragma once

#include "pair.h"

static inline real special_quotient(real a, real b) {
    if (is_nan(a) || is_nan(b) || magnitude_bits(a) == magnitude_bits(b))
        return not_a_number();
    return is_infinite(a) || is_zero(b) ? infinity() : 0;
}

static inline real corrected_quotient(real a, real b) {
    unpacked top = unpack(a), bottom = unpack(b);
    int doubled = top.mantissa < bottom.mantissa;
    real inverse = rough_divide(power_of_two(-FRACTION_BITS), bottom.mantissa);
    word divisor = digits_of(bottom.mantissa);
    word quotient = (word)(signed_word)(top.mantissa * inverse * power_of_two(2 * FRACTION_BITS + 1 + doubled));
    word dividend = digits_of(top.mantissa) << (DIGITS + doubled);
    quotient += (word)nearest_integer((real)(signed_word)(dividend - quotient * divisor) * inverse).integer;
    signed_word left = (signed_word)(dividend - quotient * divisor);
    return pack(((quotient - (word)(left < 0)) << 1) | (word)(left != 0), top.exponent - bottom.exponent - doubled);
}

static inline real exact_divide(real a, real b) {
    if (driver_is_exact())
        return driver_divide(a, b);
    real size = is_finite_nonzero(a) && is_finite_nonzero(b) ? corrected_quotient(a, b) : special_quotient(a, b);
    return times_sign(times_sign(size, a), b);
}

static inline real corrected_root(real x) {
    unpacked parts = unpack(x);
    int odd = parts.exponent & 1;
    real estimate = rough_sqrt(odd ? 2 * parts.mantissa : parts.mantissa) * power_of_two(FRACTION_BITS);
    word square = digits_of(parts.mantissa) << (FRACTION_BITS + odd), root = (word)(signed_word)estimate;
    root += (word)nearest_integer(driver_divide((real)(signed_word)(square - root * root), 2 * estimate)).integer;
    signed_word left = (signed_word)(square - root * root);
    root += (word)(left > (signed_word)root) - (word)(left <= -(signed_word)root);
    return from_bits(((word)((parts.exponent >> 1) + BIAS - 1) << FRACTION_BITS) + root);
}

/* GLSL leaves the root of a negative number undefined, even on a driver that rounds correctly. */
static inline real exact_sqrt(real x) {
    if (bits_of(x) > SIGN_BIT)
        return not_a_number();
    if (driver_is_exact())
        return driver_sqrt(x);
    return is_finite_positive(x) ? corrected_root(x) : x;
}

/* 1 where the low part adds to the magnitude of the high part, -1 where it takes from it, else 0. */
static inline word outward_step(pair a) {
    return is_zero(a.lo) ? 0 : is_negative(a.hi) == is_negative(a.lo) ? 1 : ~(word)0;
}

/* An inexact sum gets an odd last digit, which keeps a later rounding from mistaking it for a tie. */
static inline real sum_rounded_to_odd(real a, real b) {
    pair sum = exact_sum(a, b);
    return bits_of(sum.hi) & 1 ? sum.hi : from_bits(bits_of(sum.hi) + outward_step(sum));
}

/* Works on mantissas, so that nothing overflows or underflows before the one rounding. */
static inline real finite_fma(real a, real b, real c) {
    unpacked left = unpack(a), right = unpack(b), addend = unpack(c);
    int exponent = left.exponent + right.exponent, gap = addend.exponent - exponent;
    if (!is_zero(c) && gap > DIGITS + 3)
        return c;
    pair product = exact_product(with_sign(left.mantissa, a), with_sign(right.mantissa, b));
    real aligned = is_zero(c) ? 0 : with_sign(addend.mantissa, c) * power_of_two(max_int(gap, -2 * DIGITS - 8));
    pair upper = exact_sum(aligned, product.hi);
    pair total = exact_sum(upper.hi, sum_rounded_to_odd(upper.lo, product.lo));
    real size = pack((digits_of(total.hi) << 2) + outward_step(total), exponent + unpack(total.hi).exponent);
    return is_zero(total.hi) ? 0 : with_sign(size, total.hi);
}

static inline real exact_fma(real a, real b, real c) {
    if (!is_finite_nonzero(a) || !is_finite_nonzero(b))
        return a * b + c;
    return is_finite(c) ? finite_fma(a, b, c) : c;
}
