/* The gamma function and its logarithm. Both come from log |gamma| in twice the precision: Stirling's series from 8
 * up, the recurrence below 8, and the reflection formula below zero. */
#pragma once

#include "exp.h"
#include "log.h"
#include "rounding.h"
#include "trig.h"

static inline pair precise_log_of_pair(pair x) { return pair_add_real(precise_log(x.hi), driver_divide(x.lo, x.hi)); }

static inline pair stirling(pair x) {
    real inverse = pair_divide(as_pair(1), x).hi;
    pair product = pair_multiply(pair_add_real(x, R(-0.5)), precise_log_of_pair(x));
    pair sum = pair_add(pair_add(product, pair_negate(x)), (pair){LOG_SQRT_TWO_PI, LOG_SQRT_TWO_PI_LOW});
    return pair_add_real(sum, inverse * stirling_polynomial(inverse * inverse));
}

/* x (x + 1) ... (x + 7), by pairing the factors from both ends. */
static inline pair rising_factorial(real x) {
    pair u = pair_multiply_real(exact_sum(x, 7), x);
    return pair_multiply(pair_multiply(u, pair_add_real(u, 6)),
                         pair_multiply(pair_add_real(u, 10), pair_add_real(u, 12)));
}

/* |sin(pi x)| */
static inline pair sin_pi_magnitude(real x) {
    real fraction = magnitude(x - nearest_whole(x));
    _Bool outer = fraction > R(0.25);
    pair angle = pair_multiply_real((pair){PI, PI_LOW}, outer ? R(0.5) - fraction : fraction);
    return pair_select(outer, cos_near_zero(angle), sin_near_zero(angle));
}

/* log |gamma(x)|, for x that is neither a pole, minute nor vast. */
static inline pair precise_log_gamma(real x) {
    real size = magnitude(x);
    _Bool shifted = size < 8;
    pair series = stirling(exact_sum(size, shifted ? 8 : 0));
    pair divisor = pair_select(shifted, rising_factorial(size), as_pair(1));
    if (is_negative(x))
        divisor =
            pair_divide(pair_multiply(divisor, (pair){PI, PI_LOW}), pair_multiply_real(sin_pi_magnitude(x), size));
    pair result = pair_add(series, pair_negate(precise_log_of_pair(divisor)));
    return pair_select(is_negative(x), pair_negate(result), result);
}

/* Below this gamma(x) rounds as 1 / x does; above the other, its logarithm as x (log x - 1). */
static inline _Bool is_minute(real x) { return is_below(x, -DIGITS - 4); }
static inline _Bool is_vast(real x) { return !is_below(x, DIGITS + 4); }

static inline _Bool is_negative_pole(real x) { return is_negative(x) && !is_below(x, 0) && is_integer(x); }

static inline int sign_of_gamma(real x) {
    return is_negative(x) && (is_below(x, 0) || (!is_integer(x) && is_odd_integer(driver_floor(x)))) ? -1 : 1;
}

static inline real tgamma_of(real x) {
    if (is_nan(x) || is_negative_pole(x))
        return not_a_number();
    if (is_minute(x))
        return OPERATOR(divide)(1, x);
    return is_vast(x) ? infinity() : with_sign(exp_of_pair(precise_log_gamma(x)), (real)sign_of_gamma(x));
}

static inline real lgamma_of(real x) {
    if (!is_finite_nonzero(x) || is_negative_pole(x))
        return is_nan(x) ? x : infinity();
    if (is_minute(x) || is_vast(x)) {
        pair logarithm = precise_log(x);
        return is_minute(x) ? -logarithm.hi : x * pair_add_real(logarithm, -1).hi;
    }
    if (magnitude(x - 1) < R(0.25))
        return bits_of(x) == ONE_BITS ? 0 : (x - 1) * lgamma_near_one_polynomial(x - 1);
    if (magnitude(x - 2) < R(0.25))
        return (x - 2) * lgamma_near_two_polynomial(x - 2);
    return precise_log_gamma(x).hi;
}

static inline real lgamma_with_sign(real x, int *sign) {
    *sign = sign_of_gamma(x);
    return lgamma_of(x);
}
