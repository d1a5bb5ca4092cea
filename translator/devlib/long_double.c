/* The operators and conversions of long double. Other floats come and go as their bits, so that a device which flushes
 * subnormals, or has no doubles, changes nothing. */
#include "long_double.h"

static inline SoftFloat sum_of(SoftFloat x, SoftFloat y) {
    _Bool subtracts = x.is_negative != y.is_negative, is_swapped = is_smaller(x, y);
    SoftFloat larger = is_swapped ? y : x, smaller = is_swapped ? x : y;
    if (larger.kind == IS_INFINITE)
        return smaller.kind == IS_INFINITE && subtracts ? invalid() : larger;
    wide first = larger.digits >> 1, second = shifted_sticky(smaller.digits, larger.exponent - smaller.exponent + 1);
    wide digits = subtracts ? first - second : first + second;
    return finite_number(larger.is_negative && (digits || !subtracts), digits, larger.exponent + 1);
}

static inline SoftFloat negated(SoftFloat x) {
    x.is_negative = !x.is_negative;
    return x;
}

static inline SoftFloat product_of(SoftFloat x, SoftFloat y) {
    _Bool is_negative = x.is_negative != y.is_negative;
    if (x.kind == IS_INFINITE || y.kind == IS_INFINITE)
        return is_zero(x) || is_zero(y) ? invalid() : infinite_number(is_negative);
    wide x_high = x.digits >> 64, y_high = y.digits >> 64, digits = x_high * y_high;
    if (!IS_X87) {
        wide x_low = (unsigned long)x.digits, y_low = (unsigned long)y.digits, lowest = x_low * y_low;
        wide first = x_high * y_low + (lowest >> 64), second = x_low * y_high + (unsigned long)first;
        digits = (digits + (first >> 64) + (second >> 64)) | ((unsigned long)(second | lowest) != 0);
    }
    return finite_number(is_negative, digits, x.exponent + y.exponent + 128);
}

static inline SoftFloat quotient_of(SoftFloat x, SoftFloat y) {
    _Bool is_negative = x.is_negative != y.is_negative;
    if (x.kind == IS_INFINITE || is_zero(y))
        return y.kind == IS_INFINITE || is_zero(x) ? invalid() : infinite_number(is_negative);
    if (y.kind == IS_INFINITE)
        return finite_number(is_negative, 0, 0);
    LongDivision d = divide_digits(x, y, DIGITS + 2);
    return finite_number(is_negative, d.quotient << 1 | (d.rest != 0), x.exponent - y.exponent - DIGITS - 3);
}

kiln_long_double kiln_op_add_long_double(kiln_long_double a, kiln_long_double b) {
    SoftFloat x = unpack(a), y = unpack(b);
    return pack(are_unordered(x, y) ? chosen_nan(x, y) : sum_of(x, y));
}

kiln_long_double kiln_op_subtract_long_double(kiln_long_double a, kiln_long_double b) {
    SoftFloat x = unpack(a), y = unpack(b);
    return pack(are_unordered(x, y) ? chosen_nan(x, y) : sum_of(x, negated(y)));
}

kiln_long_double kiln_op_multiply_long_double(kiln_long_double a, kiln_long_double b) {
    SoftFloat x = unpack(a), y = unpack(b);
    return pack(are_unordered(x, y) ? chosen_nan(x, y) : product_of(x, y));
}

kiln_long_double kiln_op_divide_long_double(kiln_long_double a, kiln_long_double b) {
    SoftFloat x = unpack(a), y = unpack(b);
    return pack(are_unordered(x, y) ? chosen_nan(x, y) : quotient_of(x, y));
}

_Bool kiln_op_less_long_double(kiln_long_double a, kiln_long_double b) { return compare(a, b) == LESS; }
_Bool kiln_op_at_most_long_double(kiln_long_double a, kiln_long_double b) { return compare(a, b) <= EQUAL; }
_Bool kiln_op_equal_long_double(kiln_long_double a, kiln_long_double b) { return compare(a, b) == EQUAL; }

kiln_long_double kiln_op_integer_to_long_double(wide bits, _Bool is_signed) {
    _Bool is_negative = is_signed && bits >> 127;
    return pack(finite_number(is_negative, is_negative ? 0 - bits : bits, 0));
}

kiln_long_double kiln_op_float_to_long_double(unsigned long bits, int fraction_bits, int exponent_bits) {
    return pack(decode(bits, (Layout){fraction_bits, exponent_bits}));
}

wide kiln_op_integer_from_long_double(kiln_long_double a) { return truncated(unpack(a)); }

unsigned long kiln_op_float_from_long_double(kiln_long_double a, int fraction_bits, int exponent_bits) {
    return (unsigned long)encode(unpack(a), (Layout){fraction_bits, exponent_bits});
}
