/* The error function and its complement. */
#pragma once

#include "exp.h"

/* For |x| <= 1. */
static inline real erf_near_zero(real x) {
    real scale = is_tiny(x) ? power_of_two(DIGITS) : 1, unscale = is_tiny(x) ? power_of_two(-DIGITS) : 1;
    real t = x * scale; /* or a device that flushes subnormals would lose the second term */
    return (t + t * erf_polynomial(x * x)) * unscale;
}

/* erfc |x| for |x| >= 1/2. The square is kept exact, because the exponential magnifies its error. */
static inline real erfc_tail(real x) {
    real t = magnitude(limited(x, WORD_BITS == 32 ? R(10.3) : R(27.4)));
    exponential e = reduce_exp(pair_negate(exact_product(t, t)));
    real factor = erfc_polynomial(rough_divide(t - 3, t + 3));
    return scaled(pair_divide(pair_multiply_real(exp_mantissa(e), factor), exact_sum(t, R(0.5))).hi, e.exponent);
}

static inline real erf_of(real x) {
    if (is_below(x, 0))
        return erf_near_zero(x);
    return is_nan(x) ? x : with_sign(1 - erfc_tail(x), x);
}

static inline real erfc_of(real x) {
    if (is_below(x, -1))
        return 1 - erf_near_zero(x);
    real tail = erfc_tail(x);
    return is_nan(x) ? x : is_negative(x) ? 2 - tail : tail;
}
