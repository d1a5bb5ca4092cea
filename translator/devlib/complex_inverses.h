/* The inverse trigonometric and hyperbolic functions of a complex number.
 *
 * asin and acos follow Kahan in working from the roots of 1 - z and 1 + z, which puts the branch cuts where C has them.
 */
#pragma once

#include "complex_functions.h"

/* Whether 1 vanishes beside z^2. True with NaN too, for which the formulas for large z give C's results. */
static inline _Bool is_far(complex_real z) { return !is_below(larger_part(z), DIGITS / 2 + 2); }

static inline complex_real root_of_one_plus(complex_real z) { return csqrt_of(complex_of(1 + z.re, z.im)); }
static inline complex_real root_of_one_minus(complex_real z) { return root_of_one_plus(times_i(times_i(z))); }

/* The size of the imaginary part of asin and of acos. */
static inline real arc_height(complex_real z, complex_real minus, complex_real plus) {
    return is_far(z) ? log_modulus(z) + LN2 : asinh_of(magnitude(minus.re * plus.im - minus.im * plus.re));
}

static inline complex_real casin_of(complex_real z) {
    complex_real minus = root_of_one_minus(z), plus = root_of_one_plus(z);
    real across = is_far(z) ? z.im : plain_product(minus, plus).re;
    real angle = is_zero(z.re) ? z.re : MATH(atan2)(z.re, magnitude(across));
    return complex_of(angle, with_sign(arc_height(z, minus, plus), z.im));
}

static inline complex_real cacos_of(complex_real z) {
    complex_real minus = root_of_one_minus(z), plus = root_of_one_plus(z);
    real angle = is_far(z) ? MATH(atan2)(magnitude(z.im), z.re) : 2 * MATH(atan2)(minus.re, plus.re);
    return conjugate(complex_of(is_zero(z.re) ? R(0.5) * PI : angle, with_sign(arc_height(z, minus, plus), z.im)));
}

static inline complex_real cacosh_of(complex_real z) {
    complex_real arc = cacos_of(z);
    return complex_of(magnitude(arc.im), with_sign(arc.re, z.im));
}

/* 1 / z plus or minus i pi/2 */
static inline complex_real catanh_far(complex_real z) {
    complex_real inverse = complex_divide(complex_of(1, 0), z);
    real re = has_infinity(z) || is_zero(z.re) ? 0 : inverse.re;
    real im = is_nan(z.im) ? z.im : R(0.5) * PI - magnitude(inverse.im);
    return complex_of(with_sign(re, z.re), with_sign(im, z.im));
}

static inline complex_real catanh_of(complex_real z) {
    if (is_far(z))
        return catanh_far(z);
    real x = magnitude(z.re), y = z.im, re = R(0.25) * log1p_of(OPERATOR(divide)(4 * x, (1 - x) * (1 - x) + y * y));
    if (bits_of(x) == ONE_BITS && is_tiny(y)) /* y * y may have underflowed */
        re = R(0.5) * (LN2 - log_of(magnitude(y)));
    return complex_of(with_sign(re, z.re), R(0.5) * MATH(atan2)(2 * y, (1 - x) * (1 + x) - y * y));
}
