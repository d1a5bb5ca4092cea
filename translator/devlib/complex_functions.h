/* The complex exponential, logarithm, root, power and hyperbolic functions, with the special values of Annex G. */
#pragma once

#include "complex_arithmetic.h"
#include "log.h"

real MATH(exp)(real x);
real MATH(sin)(real x);
real MATH(cos)(real x);
real MATH(sinh)(real x);
real MATH(cosh)(real x);
real MATH(tanh)(real x);

/* Beyond this e^x nears overflow, though its product with a sine may not. */
#define LARGE_EXPONENT (R(0.68) * BIAS)

static inline complex_real on_unit_circle(real angle) { return complex_of(MATH(cos)(angle), MATH(sin)(angle)); }

/* share e^x z */
static inline complex_real times_exp(complex_real z, real x, real share) {
    _Bool large = x > LARGE_EXPONENT;
    real factor = MATH(exp)(large ? R(0.25) * x : x);
    complex_real once = complex_scale(z, share * factor);
    return large ? complex_scale(complex_scale(complex_scale(once, factor), factor), factor) : once;
}

static inline complex_real cexp_of(complex_real z) {
    if (is_infinite(z.re) && !is_finite(z.im))
        return is_negative(z.re) ? complex_of(0, with_sign(0, z.im)) : complex_of(z.re, not_a_number());
    complex_real result = times_exp(on_unit_circle(z.im), z.re, 1);
    return complex_of(result.re, is_zero(z.im) ? z.im : result.im);
}

static inline real log_modulus(complex_real z) {
    if (!is_all_finite(z) || is_origin(z))
        return has_infinity(z) ? infinity() : has_nan(z) ? not_a_number() : -infinity();
    int exponent = common_exponent(z);
    complex_real unit = complex_scale(z, power_of_two(-exponent));
    pair norm = pair_add(exact_product(unit.re, unit.re), exact_product(unit.im, unit.im));
    return R(0.5) * log_of_pair(norm, 2 * exponent);
}

static inline complex_real clog_of(complex_real z) { return complex_of(log_modulus(z), argument(z)); }

static inline complex_real csqrt_of(complex_real z) {
    if (is_infinite(z.im))
        return complex_of(infinity(), z.im);
    int half = common_exponent(z) >> 1;
    complex_real unit = complex_scale(z, power_of_two(-2 * half));
    real major = MATH(sqrt)(R(0.5) * (magnitude(unit.re) + modulus(unit))) * power_of_two(half);
    real minor = is_origin(z) ? 0 : OPERATOR(divide)(magnitude(z.im), 2 * major);
    return is_negative(z.re) ? complex_of(minor, with_sign(major, z.im)) : complex_of(major, with_sign(minor, z.im));
}

static inline complex_real cpow_of(complex_real z, complex_real w) {
    return is_origin(w) ? complex_of(1, 0) : cexp_of(complex_multiply(w, clog_of(z)));
}

/* sinh(x) z.re + i cosh(x) z.im, where a zero factor gives zero even beside NaN or infinity. */
static inline complex_real times_sinh_and_cosh(complex_real z, real x) {
    complex_real result = complex_of(MATH(sinh)(magnitude(x)) * z.re, MATH(cosh)(x) * z.im);
    if (magnitude(x) > LARGE_EXPONENT)
        result = times_exp(z, magnitude(x), R(0.5));
    real re = is_zero(x) || is_zero(z.re) ? with_sign(0, z.re) : result.re;
    return complex_of(times_sign(re, x), is_zero(z.im) ? z.im : result.im);
}

static inline complex_real csinh_of(complex_real z) {
    if (is_infinite(z.re) && !is_finite(z.im))
        return complex_of(z.re, not_a_number());
    return times_sinh_and_cosh(on_unit_circle(z.im), z.re);
}

static inline complex_real ccosh_of(complex_real z) {
    if (is_infinite(z.re) && !is_finite(z.im))
        return complex_of(infinity(), not_a_number());
    complex_real turn = on_unit_circle(z.im), swapped = times_sinh_and_cosh(complex_of(turn.im, turn.re), z.re);
    return complex_of(swapped.im, swapped.re);
}

/* (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y), in which nothing cancels. */
static inline complex_real ctanh_of(complex_real z) {
    if (is_zero(z.im))
        return complex_of(MATH(tanh)(z.re), z.im);
    if (is_infinite(z.re) && !is_finite(z.im))
        return complex_of(with_sign(1, z.re), with_sign(0, z.im));
    complex_real turn = on_unit_circle(z.im);
    if (is_finite(z.im) && magnitude(z.re) > R(0.5) * DIGITS)
        return complex_of(with_sign(1, z.re), 4 * turn.re * turn.im * MATH(exp)(-2 * magnitude(z.re)));
    real rise = MATH(sinh)(z.re), divisor = rise * rise + turn.re * turn.re;
    return complex_of(is_zero(z.re) ? z.re : OPERATOR(divide)(rise * MATH(cosh)(z.re), divisor),
                      OPERATOR(divide)(turn.re * turn.im, divisor));
}
