/* asin, acos, atan and atan2: a polynomial for arguments up to 1/2, added to a multiple of pi/4. */
#pragma once

#include "pair.h"

/* eighths pi/4 + sign (head + tail) */
static inline real from_eighth_turns(real eighths, real sign, real head, real tail) {
    real halves = R(0.5) * eighths;
    pair sum = ordered_sum(halves * HALF_PI_HEAD, sign * head);
    return sum.hi + (sum.lo + (halves * HALF_PI_TAIL + sign * tail));
}

static inline real atan2_of(real y, real x) {
    _Bool steep = magnitude_bits(y) > magnitude_bits(x);
    real small = magnitude(steep ? x : y), large = magnitude(steep ? y : x);
    if (!is_finite_nonzero(large)) {
        small = is_infinite(small) ? 1 : 0;
        large = 1;
    }
    /* atan(t) = pi/4 + atan((t - 1) / (t + 1)). The scale keeps that sum and difference normal. */
    _Bool diagonal = 2 * small > large;
    real scale = large > 1 ? R(0.25) : power_of_two(2 * DIGITS), a = small * scale, b = large * scale;
    real t = OPERATOR(divide)(diagonal ? a - b : small, diagonal ? a + b : large), z = t * t;
    real eighths = diagonal ? 1 : steep ? 2 : 0, sign = steep == is_negative(x) ? 1 : -1;
    real angle = from_eighth_turns(is_negative(x) ? 4 - eighths : eighths, sign, t, t * z * atan_polynomial(z));
    return is_nan(x) || is_nan(y) ? not_a_number() : with_sign(angle, y);
}

/* asin |x| up to 1/2, and beyond it acos |x| = 2 asin(sqrt((1 - |x|) / 2)). NaN beyond 1. */
static inline pair smaller_arc(real x) {
    _Bool inner = is_below(x, -1);
    real z = inner ? x * x : R(0.5) - R(0.5) * magnitude(x), t = inner ? magnitude(x) : 2 * MATH(sqrt)(z);
    return (pair){t, t * z * asin_polynomial(z)};
}

static inline real asin_of(real x) {
    pair arc = smaller_arc(x);
    return with_sign(is_below(x, -1) ? pair_value(arc) : from_eighth_turns(2, -1, arc.hi, arc.lo), x);
}

static inline real acos_of(real x) {
    pair arc = smaller_arc(x);
    _Bool inner = is_below(x, -1);
    return from_eighth_turns(inner ? 2 : is_negative(x) ? 4 : 0, with_sign(1, inner ? -x : x), arc.hi, arc.lo);
}
