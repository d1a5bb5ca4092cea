/* fmod, remainder and remquo, by long division of the digits. */
#pragma once

#include "real.h"

typedef struct {
    word left, divisor; /* both in units of 2^(exponent - FRACTION_BITS) */
    int exponent;
    unsigned quotient; /* its low bits */
} division;

/* For finite x and y, not zero, where x's exponent is at most one below y's. The unit is half of y's last digit. */
static inline division divide_digits(unpacked x, unpacked y) {
    division d = {digits_of(x.mantissa), digits_of(y.mantissa) << 1, y.exponent - 1, 0};
    int gap = x.exponent - d.exponent;
    while (gap > 0) {
        int step = min_int(gap, WORD_BITS - DIGITS - 1);
        word digit = (d.left << step) / d.divisor;
        d.left = (d.left << step) - digit * d.divisor;
        d.quotient = (d.quotient << step) + (unsigned)digit;
        gap -= step;
    }
    return d;
}

static inline real from_units(word count, int exponent) {
    unpacked parts = unpack((real)(signed_word)count);
    return count == 0 ? 0 : pack(digits_of(parts.mantissa) << 2, parts.exponent + exponent - FRACTION_BITS);
}

static inline _Bool has_no_remainder(real x, real y) { return !is_finite(x) || is_nan(y) || is_zero(y); }

static inline real truncated_remainder(real x, real y) {
    if (has_no_remainder(x, y))
        return not_a_number();
    if (magnitude_bits(x) < magnitude_bits(y))
        return x;
    division d = divide_digits(unpack(x), unpack(y));
    return with_sign(from_units(d.left, d.exponent), x);
}

static inline real nearest_remainder(real x, real y, int *quotient) {
    *quotient = 0;
    if (has_no_remainder(x, y))
        return not_a_number();
    if (is_zero(x) || is_infinite(y) || unpack(x).exponent < unpack(y).exponent - 1)
        return x;
    division d = divide_digits(unpack(x), unpack(y));
    _Bool round_up = 2 * d.left + (d.quotient & 1) > d.divisor;
    int low_bits = (int)((d.quotient + round_up) & 7);
    *quotient = is_negative(x) == is_negative(y) ? low_bits : -low_bits;
    real size = from_units(round_up ? d.divisor - d.left : d.left, d.exponent);
    return with_sign(size, round_up ? -x : x);
}

static inline real remainder_of(real x, real y) {
    int quotient;
    return nearest_remainder(x, y, &quotient);
}
