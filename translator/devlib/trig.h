/* Sine, cosine and tangent. An argument is reduced to within pi/4 of a multiple of pi/2, without loss at any size. */
#pragma once

#include "pair.h"

real MATH(sin)(real x);
real MATH(cos)(real x);

typedef struct {
    real angle;
    int quadrant;
} reduced_angle;

/* Cody and Waite's reduction: the products with the first three parts of pi/2 are exact. */
static inline reduced_angle reduce_moderate(real x) {
    rounded k = nearest_integer(x * TWO_OVER_PI);
    real exact = multiply_add(k.value, -HALF_PI_PART2, multiply_add(k.value, -HALF_PI_PART1, x));
    real close = multiply_add(k.value, -HALF_PI_PART3, exact);
    return (reduced_angle){multiply_add(k.value, -HALF_PI_PART4, close), k.integer};
}

static inline word shift_across(word upper, word lower, int count) {
    return upper << count | lower >> 1 >> (WORD_BITS - 1 - count);
}

/* A signed fraction of two words, times pi/2. Three pieces of it each fit a real. */
static inline real quarter_turns_to_angle(word upper, word lower) {
    int piece = (2 * WORD_BITS + 2) / 3;
    real first = (real)((signed_word)upper >> (WORD_BITS - piece)) * power_of_two(-piece);
    real second = (real)(signed_word)(shift_across(upper, lower, piece) >> (WORD_BITS - piece));
    real third = (real)(signed_word)(lower & (~(word)0 >> (2 * piece - WORD_BITS)));
    pair turns = ordered_sum(first, second * power_of_two(-2 * piece));
    turns = ordered_sum(turns.hi, turns.lo + third * power_of_two(-2 * WORD_BITS));
    real head = upper_half(turns.hi);
    return head * HALF_PI_HEAD + (((turns.hi - head) + turns.lo) * HALF_PI_HEAD + turns.hi * HALF_PI_TAIL);
}

/* Payne and Hanek's reduction: x's digits times the three words of 2/pi that decide the product modulo 4. */
static inline reduced_angle reduce_huge(real x) {
    int position = (int)(bits_of(x) >> FRACTION_BITS) - BIAS - FRACTION_BITS - 2 + WORD_BITS;
    int shift = position & (WORD_BITS - 1);
    four_words words = two_over_pi_words((int)((unsigned)position / WORD_BITS));
    word digits = digits_of(x), middle = shift_across(words.b, words.c, shift);
    word carried = multiply_high(digits, shift_across(words.c, words.d, shift));
    word lower = digits * middle + carried;
    word upper = digits * shift_across(words.a, words.b, shift) + multiply_high(digits, middle) + (lower < carried);
    int quadrant = (int)((upper + (SIGN_BIT >> 2)) >> (WORD_BITS - 2));
    return (reduced_angle){quarter_turns_to_angle(shift_across(upper, lower, 2), lower << 2), quadrant};
}

/* Reduces |x|. The angle is NaN where x is not finite. */
static inline reduced_angle reduce_angle(real x) {
    reduced_angle reduced = reduce_moderate(magnitude(x));
    if (magnitude_bits(x) > bits_of(HALF_PI_PARTS_LIMIT)) {
        reduced = reduce_huge(magnitude(x));
        reduced.angle = is_finite(x) ? reduced.angle : not_a_number();
    }
    return reduced;
}

static inline pair sin_near_zero(pair r) {
    real z = r.hi * r.hi;
    return ordered_sum(r.hi, r.lo + z * r.hi * sin_polynomial(z));
}

static inline pair cos_near_zero(pair r) {
    real z = r.hi * r.hi;
    pair head = ordered_sum(1, R(-0.5) * z);
    return ordered_sum(head.hi, head.lo + (z * z * cos_polynomial(z) - r.hi * r.lo));
}

static inline real sin_in_quadrant(real r, int quadrant) {
    real z = r * r, sine = multiply_add(z * r, sin_polynomial(z), r);
    real cosine = multiply_add(z, multiply_add(z, cos_polynomial(z), R(-0.5)), 1);
    return from_bits(bits_of(quadrant & 1 ? cosine : sine) ^ (word)(quadrant & 2) << (WORD_BITS - 2));
}

static inline real sin_of(real x) {
    reduced_angle r = reduce_angle(x);
    return times_sign(sin_in_quadrant(r.angle, r.quadrant), x);
}

static inline real cos_of(real x) {
    reduced_angle r = reduce_angle(x);
    return sin_in_quadrant(r.angle, r.quadrant + 1);
}

static inline void sincos_of(real x, real *sine, real *cosine) {
#ifdef KILN_FAST_MATH
    *sine = MATH(sin)(x);
    *cosine = MATH(cos)(x);
#else
    reduced_angle r = reduce_angle(x);
    *sine = times_sign(sin_in_quadrant(r.angle, r.quadrant), x);
    *cosine = sin_in_quadrant(r.angle, r.quadrant + 1);
#endif
}

static inline real tan_of(real x) {
    reduced_angle r = reduce_angle(x);
    pair sine = sin_near_zero(as_pair(r.angle)), cosine = cos_near_zero(as_pair(r.angle));
    _Bool odd = r.quadrant & 1;
    real ratio = pair_divide(pair_select(odd, pair_negate(cosine), sine), pair_select(odd, sine, cosine)).hi;
    return is_tiny(x) ? x : times_sign(ratio, x);
}
