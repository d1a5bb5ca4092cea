/* What every family builds on: the bits of a `real`, and the operations whose precision depends on the driver.
 *
 * Values are classified by their bits, because drivers fold comparisons with NaN and may read subnormals as zero. */
#pragma once

#define DIGITS (FRACTION_BITS + 1)
#define SIGN_BIT ((word)1 << (WORD_BITS - 1))
#define HIDDEN_BIT ((word)1 << FRACTION_BITS)
#define FRACTION_MASK (HIDDEN_BIT - 1)
#define ONE_BITS ((word)BIAS << FRACTION_BITS)
#define INFINITY_BITS ((word)(2 * BIAS + 1) << FRACTION_BITS)

/* On an entry point: its GLSL under --fast-math. */
#ifdef KILN_FAST_MATH
#define FAST_GLSL(body) KILN_GLSL(body)
#else
#define FAST_GLSL(body)
#endif

/* The tests supply a driver of their own, as inexact as Vulkan allows. */
#ifndef KILN_SIMULATED_DRIVER
KILN_GLSL("return kiln_exact_driver;")
static inline _Bool driver_is_exact(void) { return 1; }

/* Fused or not, as the driver likes: only for sums that are exact, or whose last bit does not matter. */
KILN_GLSL("return fma(a, b, c);")
static inline real multiply_add(real a, real b, real c) { return a * b + c; }

static inline real driver_divide(real a, real b) { return a / b; }

KILN_GLSL("return sqrt(x);")
static inline real driver_sqrt(real x) {
#if WORD_BITS == 32
    return __builtin_sqrtf(x);
#else
    return __builtin_sqrt(x);
#endif
}
#endif

typedef struct {
    word a, b, c, d;
} four_words;

static inline int min_int(int a, int b) { return a < b ? a : b; }
static inline int max_int(int a, int b) { return a > b ? a : b; }

static inline word magnitude_bits(real x) { return bits_of(x) & ~SIGN_BIT; }
static inline _Bool is_negative(real x) { return (signed_word)bits_of(x) < 0; }
static inline _Bool is_zero(real x) { return magnitude_bits(x) == 0; }
static inline _Bool is_nan(real x) { return magnitude_bits(x) > INFINITY_BITS; }
static inline _Bool is_infinite(real x) { return magnitude_bits(x) == INFINITY_BITS; }
static inline _Bool is_finite(real x) { return magnitude_bits(x) < INFINITY_BITS; }
static inline _Bool is_finite_nonzero(real x) { return magnitude_bits(x) - 1 < INFINITY_BITS - 1; }
static inline _Bool is_finite_positive(real x) { return bits_of(x) - 1 < INFINITY_BITS - 1; }

static inline real infinity(void) { return from_bits(INFINITY_BITS); }
static inline real not_a_number(void) { return from_bits(INFINITY_BITS | HIDDEN_BIT >> 1); }
static inline real magnitude(real x) { return from_bits(magnitude_bits(x)); }
static inline real with_sign(real x, real sign) { return from_bits(magnitude_bits(x) | (bits_of(sign) & SIGN_BIT)); }
static inline real times_sign(real x, real sign) { return from_bits(bits_of(x) ^ (bits_of(sign) & SIGN_BIT)); }

/* For an exponent in the normal range. */
static inline real power_of_two(int exponent) { return from_bits((word)(exponent + BIAS) << FRACTION_BITS); }

/* Whether |x| < 2^exponent; never for NaN. */
static inline _Bool is_below(real x, int exponent) { return magnitude_bits(x) < bits_of(power_of_two(exponent)); }

/* Whether x^2 vanishes beside 1, so that x + O(x^3) rounds to x. */
static inline _Bool is_tiny(real x) { return is_below(x, -DIGITS / 2 - 1); }

/* x 2^exponent for x near 1, in two steps so that it reaches infinity and the subnormals. */
static inline real scaled(real x, int exponent) {
    word biased = (word)exponent + 2 * BIAS, first = biased >> 1;
    return x * from_bits(first << FRACTION_BITS) * from_bits((biased - first) << FRACTION_BITS);
}

typedef struct {
    real value;
    int integer;
} rounded;

/* For |x| < 2^22: the addition pushes the fraction out, and leaves the integer in the low bits. */
static inline rounded nearest_integer(real x) {
    real shift = R(1.5) * power_of_two(FRACTION_BITS), sum = x + shift;
    return (rounded){sum - shift, (int)(bits_of(sum) - bits_of(shift))};
}

typedef struct {
    real mantissa;
    int exponent;
} unpacked;

/* The bits of |x| with a subnormal made normal, in an exponent field that may then be negative. */
static inline word widened_bits(real x) {
    word bits = magnitude_bits(x);
    return bits < HIDDEN_BIT ? bits_of(from_bits(bits | ONE_BITS) - 1) - (ONE_BITS - HIDDEN_BIT) : bits;
}

/* |x| as a mantissa in [1, 2) and an exponent, for finite x other than zero. */
static inline unpacked unpack(real x) {
    word bits = widened_bits(x);
    return (unpacked){from_bits((bits & FRACTION_MASK) | ONE_BITS), (int)((signed_word)bits >> FRACTION_BITS) - BIAS};
}

/* The digits of a normal number, as an integer. */
static inline word digits_of(real x) { return (bits_of(x) & FRACTION_MASK) | HIDDEN_BIT; }

/* Rounds digits that carry two extra bits, the last of them sticky, to a positive number with this exponent. */
static inline real pack(word digits, int exponent) {
    int biased = exponent + BIAS;
    int shift = 2 + min_int(max_int(1 - biased, 0), DIGITS + 2);
    word kept = (digits + ((word)1 << (shift - 1)) - 1 + (digits >> shift & 1)) >> shift;
    return from_bits(biased > 2 * BIAS ? INFINITY_BITS : ((word)max_int(biased - 1, 0) << FRACTION_BITS) + kept);
}

/* a / b within a few ULP, for b far from the ends of the range. Vulkan promises doubles only a float's precision. */
static inline real rough_divide(real a, real b) {
#if WORD_BITS == 64
    if (!driver_is_exact()) {
        real inverse = driver_divide(1, b);
        inverse += inverse * (1 - b * inverse);
        real quotient = a * inverse;
        return quotient + inverse * (a - b * quotient);
    }
#endif
    return driver_divide(a, b);
}

/* The root within a few ULP, for positive x far from the ends of the range. */
static inline real rough_sqrt(real x) {
    real root = driver_sqrt(x);
#if WORD_BITS == 64
    if (!driver_is_exact()) {
        real half_inverse = driver_divide(R(0.5), root);
        root += half_inverse * (x - root * root);
        root += half_inverse * (x - root * root);
    }
#endif
    return root;
}

/* Correctly rounded, over the whole range. */
real OPERATOR(divide)(real a, real b);
real MATH(sqrt)(real x);
