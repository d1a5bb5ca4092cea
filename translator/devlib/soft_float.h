/* Binary floating-point numbers of any width up to 128 bits, taken apart and put together with integers alone. */
#pragma once

__extension__ typedef unsigned __int128 wide;

/* IEEE 754's: a sign, a biased exponent and a fraction, whose leading 1 is left out. */
typedef struct {
    int fraction_bits, exponent_bits;
} Layout;

typedef enum { IS_FINITE, IS_INFINITE, IS_NAN } Kind;

/* digits * 2^exponent. An inexact one has its lowest bit set, and at least two more bits than it will be rounded to.
 * The digits of a NaN are its fraction, from the top bit down. */
typedef struct {
    wide digits;
    int exponent;
    Kind kind;
    _Bool is_negative;
} SoftFloat;

#define TOP_BIT ((wide)1 << 127)

static inline SoftFloat finite_number(_Bool is_negative, wide digits, int exponent) {
    return (SoftFloat){digits, exponent, IS_FINITE, is_negative};
}

static inline SoftFloat infinite_number(_Bool is_negative) { return (SoftFloat){0, 0, IS_INFINITE, is_negative}; }
static inline SoftFloat quiet_nan(_Bool is_negative) { return (SoftFloat){TOP_BIT, 0, IS_NAN, is_negative}; }
static inline _Bool is_zero(SoftFloat x) { return x.kind == IS_FINITE && !x.digits; }
static inline int bias_of(Layout layout) { return (1 << (layout.exponent_bits - 1)) - 1; }

/* The lowest bit of the result is set if any that was shifted out is. */
static inline wide shifted_sticky(wide digits, int count) {
    wide kept = count < 128 ? digits >> count : 0;
    return kept | (kept << (count & 127) != digits);
}

/* With the top bit of its digits set. A zero gets an exponent below all others. */
static inline SoftFloat normalised(SoftFloat x) {
    unsigned long high = (unsigned long)(x.digits >> 64);
    int zeros = (high ? 0 : 64) + __builtin_clzl(high ? high : (unsigned long)x.digits | 1);
    return finite_number(x.is_negative, x.digits << zeros, x.digits ? x.exponent - zeros : -(1 << 20));
}

/* A finite result is normalised. */
static inline SoftFloat decode(wide bits, Layout layout) {
    int top = (int)(bits >> layout.fraction_bits), all_ones = 2 * bias_of(layout) + 1, biased = top & all_ones;
    _Bool is_negative = top >> layout.exponent_bits & 1;
    wide fraction = bits << (128 - layout.fraction_bits);
    if (biased == all_ones)
        return (SoftFloat){fraction, 0, fraction ? IS_NAN : IS_INFINITE, is_negative};
    return normalised(
        finite_number(is_negative, biased ? TOP_BIT | fraction >> 1 : fraction, biased - bias_of(layout) - 127));
}

/* Rounds to nearest, ties to even. */
static inline wide encode_magnitude(SoftFloat x, Layout layout) {
    wide infinity = (wide)(2 * bias_of(layout) + 1) << layout.fraction_bits;
    if (x.kind != IS_FINITE)
        return infinity | (x.kind == IS_NAN ? (x.digits | TOP_BIT) >> (128 - layout.fraction_bits) : 0);
    x = normalised(x);
    int biased = x.exponent + 127 + bias_of(layout);
    if (biased > 2 * bias_of(layout))
        return infinity;
    wide quarters = shifted_sticky(x.digits, 125 - layout.fraction_bits + (biased < 1 ? 1 - biased : 0));
    wide rounded = (quarters + (1 + ((unsigned)quarters >> 2 & 1))) >> 2;
    return ((wide)(biased < 1 ? 0 : biased - 1) << layout.fraction_bits) + rounded;
}

static inline wide encode(SoftFloat x, Layout layout) {
    return (wide)x.is_negative << (layout.fraction_bits + layout.exponent_bits) | encode_magnitude(x, layout);
}
