/* pow, cbrt and hypot. */
#pragma once

#include "exp.h"
#include "log.h"
#include "rounding.h"

/* |x|^y where x is zero or infinite. */
static inline real extreme_power(real x, real y) { return is_zero(x) == is_negative(y) ? infinity() : 0; }

static inline _Bool has_no_power(real x, real y) {
    return is_nan(x) || is_nan(y) || (is_negative(x) && is_finite_nonzero(x) && !is_integer(y));
}

/* |x|^y. An exponent beyond the limit overflows or underflows for every base but 1. */
static inline real power_of_magnitude(real x, real y) {
    if (is_finite_nonzero(x))
        return exp_of_pair(pair_multiply_real(precise_log(x), limited(y, power_of_two(DIGITS + 12))));
    return extreme_power(x, y);
}

static inline real pow_of(real x, real y) {
    if (is_zero(y) || bits_of(x) == ONE_BITS)
        return 1;
    if (has_no_power(x, y))
        return not_a_number();
    real size = power_of_magnitude(x, y);
    return is_odd_integer(y) ? with_sign(size, x) : size;
}

/* A polynomial gives half of the digits, and one Newton step with an exact residual the rest. */
static inline real cbrt_of(real x) {
    unpacked parts = unpack(x);
    int third = (int)((unsigned)(parts.exponent + 3 * BIAS) / 3) - BIAS, left = parts.exponent - 3 * third;
    real root = cbrt_polynomial(parts.mantissa - R(1.5)) * (left == 0 ? 1 : left == 1 ? CBRT2 : CBRT4);
    pair square = exact_product(root, root), cube = pair_multiply_real(square, root);
    root += rough_divide((parts.mantissa * power_of_two(left) - cube.hi) - cube.lo, 3 * square.hi);
    return is_finite_nonzero(x) ? with_sign(root * power_of_two(third), x) : x;
}

static inline real hypot_of(real x, real y) {
    real larger = magnitude_bits(x) > magnitude_bits(y) ? x : y;
    int shift = is_below(larger, -BIAS * 2 / 5) ? BIAS * 3 / 4 : is_below(larger, BIAS * 2 / 5) ? 0 : -BIAS * 3 / 4;
    real a = x * power_of_two(shift), b = y * power_of_two(shift);
    return is_infinite(x) || is_infinite(y) ? infinity() : MATH(sqrt)(a * a + b * b) * power_of_two(-shift);
}
