/* Exponentials and the hyperbolic functions. */
#pragma once

#include "pair.h"

/* Beyond this, e^x is zero or infinite. */
#define EXP_LIMIT (R(0.7) * (BIAS + DIGITS + 2))

/* 2^exponent (1 + head + tail), where |head + tail| < 0.42. */
typedef struct {
    real head, tail;
    int exponent;
} exponential;

static inline real limited(real x, real limit) { return magnitude_bits(x) > bits_of(limit) ? with_sign(limit, x) : x; }

/* For |x| up to a little over EXP_LIMIT. */
static inline exponential reduce_exp(pair x) {
    rounded k = nearest_integer(x.hi * LOG2_E);
    real head = x.hi - k.value * LN2_HEAD, rest = x.lo - k.value * LN2_TAIL, r = head + rest;
    return (exponential){head, rest + r * r * exp_polynomial(r), k.integer};
}

static inline pair exp_mantissa(exponential e) {
    pair sum = ordered_sum(1, e.head);
    return ordered_sum(sum.hi, sum.lo + e.tail);
}

static inline real exp_value(exponential e) { return scaled(exp_mantissa(e).hi, e.exponent); }

/* For any x but NaN. */
static inline real exp_of_pair(pair x) {
    return exp_value(reduce_exp(pair_select(magnitude(x.hi) > EXP_LIMIT, as_pair(with_sign(EXP_LIMIT, x.hi)), x)));
}

/* e^r 2^exponent for a small r. Quicker than exp_value, and half an ULP less precise. */
static inline real quick_exp(real r, int exponent) {
    return scaled(1 + multiply_add(r * r, exp_polynomial(r), r), exponent);
}

static inline real exp_of(real x) {
    rounded k = nearest_integer(x * LOG2_E);
    real value = quick_exp(multiply_add(k.value, -LN2_TAIL, multiply_add(k.value, -LN2_HEAD, x)), k.integer);
    return x < -EXP_LIMIT ? 0 : x > EXP_LIMIT ? infinity() : value;
}

static inline real exp2_of(real x) {
    real bounded = limited(x, BIAS + DIGITS + 2);
    rounded k = nearest_integer(bounded);
    return is_nan(x) ? x : quick_exp((bounded - k.value) * LN2, k.integer);
}

static inline real exp10_of(real x) {
    return is_nan(x) ? x : exp_of_pair(pair_multiply_real((pair){LN10, LN10_LOW}, limited(x, EXP_LIMIT)));
}

/* 2^-exponent, or something as negligible beside 1. */
static inline real inverse_power(int exponent) { return power_of_two(-min_int(exponent, 2 * DIGITS)); }

static inline real expm1_of(real x) {
    exponential e = reduce_exp(as_pair(limited(x, is_negative(x) ? DIGITS : EXP_LIMIT)));
    pair sum = pair_add_real(exact_sum(1, -inverse_power(e.exponent)), e.head);
    return is_nan(x) || is_below(x, -DIGITS) ? x : scaled(sum.hi + (sum.lo + e.tail), e.exponent);
}

/* (e^|x| + sign e^-|x|) / 2 */
static inline real half_exp_sum(real x, real sign) {
    exponential e = reduce_exp(as_pair(magnitude(limited(x, EXP_LIMIT))));
    pair rising = exp_mantissa(e);
    pair falling = pair_divide(as_pair(sign * inverse_power(2 * e.exponent)), rising);
    return scaled(pair_add(rising, falling).hi, e.exponent - 1);
}

static inline real sinh_of(real x) { return is_nan(x) || is_tiny(x) ? x : with_sign(half_exp_sum(x, -1), x); }
static inline real cosh_of(real x) { return is_nan(x) ? x : half_exp_sum(x, 1); }

static inline real tanh_of(real x) {
    exponential e = reduce_exp(as_pair(2 * magnitude(limited(x, R(0.5) * DIGITS))));
    pair rising = exp_mantissa(e);
    real one = power_of_two(-e.exponent);
    real ratio = pair_divide(pair_add_real(rising, -one), pair_add_real(rising, one)).hi;
    return is_nan(x) || is_tiny(x) ? x : with_sign(ratio, x);
}
