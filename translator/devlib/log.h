/* Logarithms and the inverse hyperbolic functions. */
#pragma once

#include "pair.h"

/* |x| with a mantissa between the roots of 1/2 and of 2, so that its logarithm is small. */
static inline unpacked unpack_around_one(real x) {
    word offset = widened_bits(x) - (bits_of(SQRT_HALF) & FRACTION_MASK);
    return (unpacked){from_bits((offset & FRACTION_MASK) + bits_of(SQRT_HALF)),
                      (int)((signed_word)offset >> FRACTION_BITS) - (BIAS - 1)};
}

static inline real log_or_special(real x, real ordinary) {
    return is_finite_positive(x) ? ordinary : is_zero(x) ? -infinity() : is_negative(x) ? not_a_number() : x;
}

/* log(2^exponent (1 + f)) + correction */
static inline real assemble_log(int exponent, real f, real correction) {
    real k = (real)exponent;
    return multiply_add(k, LN2_HEAD, f + multiply_add(f * f, log_polynomial(f), multiply_add(k, LN2_TAIL, correction)));
}

static inline real log_of(real x) {
    unpacked parts = unpack_around_one(x);
    return log_or_special(x, assemble_log(parts.exponent, parts.mantissa - 1, 0));
}

/* The logarithms of 2 and e to the base come with short heads, whose products are exact. */
static inline real log_to_base(real x, pair of_two, pair of_e) {
    unpacked parts = unpack_around_one(x);
    real k = (real)parts.exponent, f = parts.mantissa - 1, f_hi = upper_half(f);
    real rest = (f - f_hi) + f * f * log_polynomial(f);
    pair head = ordered_sum(k * of_two.hi, f_hi * of_e.hi);
    return log_or_special(x, head.hi + (rest * pair_value(of_e) + (head.lo + (k * of_two.lo + f_hi * of_e.lo))));
}

static inline real log2_of(real x) { return log_to_base(x, as_pair(1), (pair){LOG2_E_HEAD, LOG2_E_TAIL}); }

static inline real log10_of(real x) {
    return log_to_base(x, (pair){LOG10_2_HEAD, LOG10_2_TAIL}, (pair){LOG10_E_HEAD, LOG10_E_TAIL});
}

/* log(2^doublings x), for a normal x > 0. */
static inline real log_of_pair(pair x, int doublings) {
    unpacked parts = unpack_around_one(x.hi);
    pair f = ordered_sum(parts.mantissa - 1, x.lo * power_of_two(-min_int(parts.exponent, BIAS - 1)));
    return assemble_log(parts.exponent + doublings, f.hi, f.lo - f.lo * f.hi);
}

static inline real log1p_of(real x) {
    pair sum = pair_select(x > 1, ordered_sum(x, 1), ordered_sum(1, x));
    return is_below(x, -DIGITS) ? x : log_or_special(sum.hi, log_of_pair(sum, 0));
}

/* log |x| with some ten bits to spare, for pow and the gamma functions: 2 atanh((m - 1) / (m + 1)). */
static inline pair precise_log(real x) {
    unpacked parts = unpack_around_one(x);
    pair s = pair_divide(as_pair(parts.mantissa - 1), ordered_sum(1, parts.mantissa));
    pair square = pair_multiply(s, s);
    real z = pair_value(square), k = (real)parts.exponent;
    pair factor = ordered_sum(TWO_THIRDS, TWO_THIRDS_LOW + z * atanh_polynomial(z));
    pair series = pair_add((pair){2 * s.hi, 2 * s.lo}, pair_multiply(pair_multiply(square, s), factor));
    return pair_add(ordered_sum(k * LN2_HEAD, k * LN2_TAIL), series);
}

/* log(x + sqrt(x^2 + offset)), where the root of a large x is x itself. */
static inline real log_of_root_sum(real x, real offset) {
    _Bool large = !is_below(x, DIGITS / 2 + 2);
    pair sum = pair_add_real(pair_sqrt(pair_add_real(exact_product(x, x), offset)), x);
    return log_of_pair(pair_select(large, as_pair(x), sum), large);
}

static inline real asinh_of(real x) {
    return !is_finite(x) || is_tiny(x) ? x : with_sign(log_of_root_sum(magnitude(x), 1), x);
}

static inline real acosh_of(real x) {
    if (is_negative(x) || is_below(x, 0))
        return not_a_number();
    return !is_finite(x) ? x : bits_of(x) == ONE_BITS ? 0 : log_of_root_sum(x, -1);
}

static inline real atanh_of(real x) {
    real size = magnitude(x), twice = log_of_pair(pair_divide(ordered_sum(1, size), ordered_sum(1, -size)), 0);
    real special = bits_of(size) == ONE_BITS ? infinity() : not_a_number();
    return is_tiny(x) ? x : with_sign(is_below(x, 0) ? R(0.5) * twice : special, x);
}
