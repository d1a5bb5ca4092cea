/* Rounding to whole numbers. GLSL's functions are exact but may lose the sign of a zero, so it is put back. */
#pragma once

#include "real.h"

/* For doubles, lavapipe's roundEven takes 1.5 to 1. */
#if WORD_BITS == 32
KILN_GLSL("return roundEven(x);")
#endif
static inline real nearest_whole(real x) {
    real shift = with_sign(power_of_two(FRACTION_BITS), x);
    return is_below(x, FRACTION_BITS) ? (x + shift) - shift : x;
}

KILN_GLSL("return floor(x);")
static inline real driver_floor(real x) {
    real whole = nearest_whole(x);
    return whole > x ? whole - 1 : whole;
}

static inline real round_to_even(real x) { return with_sign(nearest_whole(x), x); }
static inline real round_down(real x) { return with_sign(driver_floor(x), x); }
static inline real round_up(real x) { return with_sign(driver_floor(-x), x); }
static inline real round_to_zero(real x) { return with_sign(driver_floor(magnitude(x)), x); }

static inline real round_half_away(real x) {
    real whole = driver_floor(magnitude(x));
    return with_sign(magnitude(x) - whole >= R(0.5) ? whole + 1 : whole, x);
}

static inline real split_fraction(real x, real *whole) {
    real truncated = round_to_zero(x);
    *whole = truncated;
    return with_sign(is_infinite(x) ? 0 : x - truncated, x);
}

/* Both count infinity as an even integer, as pow does. */
static inline _Bool is_integer(real x) { return magnitude_bits(driver_floor(x)) == magnitude_bits(x); }
static inline _Bool is_odd_integer(real x) { return !is_below(x, 0) && is_integer(x) && !is_integer(R(0.5) * x); }
