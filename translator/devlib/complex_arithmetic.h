/* Complex products and quotients, with the infinities of C's Annex G, and what the complex functions share. */
#pragma once

#include "basic.h"

real MATH(hypot)(real x, real y);
real MATH(atan2)(real y, real x);

static inline complex_real complex_of(real re, real im) { return (complex_real){re, im}; }
static inline complex_real conjugate(complex_real z) { return complex_of(z.re, times_sign(z.im, -1)); }
static inline complex_real times_i(complex_real z) { return complex_of(times_sign(z.im, -1), z.re); }
static inline complex_real over_i(complex_real z) { return complex_of(z.im, times_sign(z.re, -1)); }
static inline real modulus(complex_real z) { return MATH(hypot)(z.re, z.im); }
static inline real argument(complex_real z) { return MATH(atan2)(z.im, z.re); }

static inline _Bool has_infinity(complex_real z) { return is_infinite(z.re) || is_infinite(z.im); }
static inline _Bool has_nan(complex_real z) { return is_nan(z.re) || is_nan(z.im); }
static inline _Bool is_all_finite(complex_real z) { return is_finite(z.re) && is_finite(z.im); }
static inline _Bool is_origin(complex_real z) { return is_zero(z.re) && is_zero(z.im); }
static inline real larger_part(complex_real z) { return magnitude_bits(z.re) > magnitude_bits(z.im) ? z.re : z.im; }

static inline complex_real projection(complex_real z) {
    return has_infinity(z) ? complex_of(infinity(), with_sign(0, z.im)) : z;
}

/* An exponent whose removal leaves the larger part near 1, and whose negation is normal too. */
static inline int common_exponent(complex_real z) {
    return min_int(max_int((int)(magnitude_bits(larger_part(z)) >> FRACTION_BITS) - BIAS, 1 - BIAS), BIAS - 1);
}

static inline complex_real complex_scale(complex_real z, real factor) {
    return complex_of(z.re * factor, z.im * factor);
}

static inline complex_real plain_product(complex_real z, complex_real w) {
    return complex_of(z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re);
}

/* Where an operand points: an infinite one has parts of size 1 and 0, and NaN counts as 0. */
static inline real direction_part(real x, _Bool infinite) {
    return is_infinite(x) ? with_sign(1, x) : infinite || is_nan(x) ? with_sign(0, x) : x;
}

static inline complex_real direction(complex_real z) {
    return complex_of(direction_part(z.re, has_infinity(z)), direction_part(z.im, has_infinity(z)));
}

static inline complex_real complex_multiply(complex_real z, complex_real w) {
    complex_real product = plain_product(z, w);
#ifndef KILN_FAST_MATH
    if (is_nan(product.re) && is_nan(product.im)) {
        _Bool overflowed = is_infinite(z.re * w.re) || is_infinite(z.im * w.im) || is_infinite(z.re * w.im) ||
                           is_infinite(z.im * w.re);
        if (has_infinity(z) || has_infinity(w) || overflowed)
            return complex_scale(plain_product(direction(z), direction(w)), infinity());
    }
#endif
    return product;
}

static inline complex_real special_complex_quotient(complex_real z, complex_real w) {
    complex_real heading = plain_product(direction(z), conjugate(direction(w)));
    if (is_origin(w))
        return complex_scale(z, with_sign(infinity(), w.re));
    if (has_infinity(z) && is_all_finite(w))
        return complex_scale(heading, infinity());
    if (has_infinity(w) && is_all_finite(z))
        return complex_of(with_sign(0, heading.re), with_sign(0, heading.im));
    return complex_of(not_a_number(), not_a_number());
}

/* Both operands are scaled to about 1, so that only the result can overflow or underflow. */
static inline complex_real complex_divide(complex_real z, complex_real w) {
#ifndef KILN_FAST_MATH
    if (!is_all_finite(z) || !is_all_finite(w) || is_origin(w))
        return special_complex_quotient(z, w);
#endif
    int top = common_exponent(z), bottom = common_exponent(w);
    complex_real divisor = complex_scale(w, power_of_two(-bottom));
    complex_real product = plain_product(complex_scale(z, power_of_two(-top)), conjugate(divisor));
    real norm = divisor.re * divisor.re + divisor.im * divisor.im;
    return complex_of(times_power_of_two(OPERATOR(divide)(product.re, norm), top - bottom),
                      times_power_of_two(OPERATOR(divide)(product.im, norm), top - bottom));
}
