/* The host's long double, which is x87's 80 bits or IEEE 754's 128, and what its operators and functions share. */
#pragma once

#include "soft_float.h"

typedef struct __attribute__((aligned(16))) {
    unsigned long low, high;
} kiln_long_double;

enum { DIGITS = __LDBL_MANT_DIG__, IS_X87 = DIGITS == 64 };

#define LAYOUT ((Layout){DIGITS - 1, 15})

/* The result of an operation that has none. */
static inline SoftFloat invalid(void) { return quiet_nan(IS_X87); }

/* x87 stores the leading bit too, and takes a number that lacks it for invalid. Its last six bytes are padding. */
static inline SoftFloat unpack(kiln_long_double x) {
    if (!IS_X87)
        return decode((wide)x.high << 64 | x.low, LAYOUT);
    _Bool has_leading_bit = x.low >> 63, has_exponent = (x.high & 0x7fff) != 0;
    unsigned long top = (x.high & 0xffff) | (has_leading_bit && !has_exponent);
    return has_exponent && !has_leading_bit ? invalid() : decode((wide)top << 63 | x.low << 1 >> 1, LAYOUT);
}

static inline kiln_long_double pack(SoftFloat x) {
    wide bits = encode(x, LAYOUT);
    if (!IS_X87)
        return (kiln_long_double){(unsigned long)bits, (unsigned long)(bits >> 64)};
    unsigned long top = (unsigned long)(bits >> 63), leading_bit = (top & 0x7fff) != 0;
    return (kiln_long_double){leading_bit << 63 | (unsigned long)bits << 1 >> 1, top};
}

static inline _Bool are_unordered(SoftFloat x, SoftFloat y) { return x.kind == IS_NAN || y.kind == IS_NAN; }

/* The NaN that an operation hands on. Of two, x87 takes the larger fraction, and then the positive one. */
static inline SoftFloat chosen_nan(SoftFloat x, SoftFloat y) {
    if (x.kind != y.kind)
        return x.kind == IS_NAN ? x : y;
    return x.digits > y.digits || (x.digits == y.digits && y.is_negative) ? x : y;
}

/* Whether |x| < |y|. Neither is a NaN. */
static inline _Bool is_smaller(SoftFloat x, SoftFloat y) {
    if (x.kind != y.kind)
        return y.kind == IS_INFINITE;
    return x.exponent != y.exponent ? x.exponent < y.exponent : x.digits < y.digits;
}

typedef enum { LESS, EQUAL, GREATER, UNORDERED } Order;

static inline Order order_of(SoftFloat x, SoftFloat y) {
    if (are_unordered(x, y))
        return UNORDERED;
    if (x.is_negative != y.is_negative)
        return is_zero(x) && is_zero(y) ? EQUAL : x.is_negative ? LESS : GREATER;
    if (is_smaller(x, y))
        return x.is_negative ? GREATER : LESS;
    return !is_smaller(y, x) ? EQUAL : x.is_negative ? LESS : GREATER;
}

static inline Order compare(kiln_long_double x, kiln_long_double y) { return order_of(unpack(x), unpack(y)); }

typedef struct {
    wide quotient, rest; /* the quotient's low bits */
} LongDivision;

/* x's digits times 2^count by y's, both as integers of DIGITS bits. */
static inline LongDivision divide_digits(SoftFloat x, SoftFloat y, int count) {
    LongDivision d = {0, x.digits >> (128 - DIGITS)};
    wide divisor = y.digits >> (128 - DIGITS);
    do {
        int step = count < 128 - DIGITS ? count : 128 - DIGITS;
        wide next = (d.rest << step) / divisor;
        d = (LongDivision){d.quotient << step | next, (d.rest << step) - next * divisor};
        count -= step;
    } while (count > 0);
    return d;
}

/* The low bits of the integer part, in two's complement. */
static inline wide truncated(SoftFloat x) {
    wide size = x.exponent <= -128 || x.exponent >= 128 ? 0
                : x.exponent < 0                        ? x.digits >> -x.exponent
                                                        : x.digits << x.exponent;
    return x.is_negative ? 0 - size : size;
}
