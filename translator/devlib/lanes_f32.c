/* What a CPU's vector lanes use in place of some entry points for float. They can count on doubles and on an exact
 * division, and so need no pairs. */
#include "f32.h"

#include "erf.h"
#include "power.h"

static const double wide_ln2 = 0x1.62e42fefa39efp-1;

/* log |x| to 2^-34, for finite x other than zero: 2 atanh((m - 1) / (m + 1)). */
static inline double wide_log(float x) {
    unpacked parts = unpack_around_one(x);
    double m = parts.mantissa, s = (m - 1) / (m + 1), z = s * s, square = z * z;
    double series = (2.0 / 3 + z * (2.0 / 5)) + square * ((2.0 / 7 + z * (2.0 / 9)) + square * (2.0 / 11));
    return (parts.exponent * wide_ln2 + 2 * s) + s * z * series;
}

/* It rounds once, so that a power which is a float comes out exactly. */
static inline float wide_exp(double x) {
    float near = (float)x;
    rounded k = nearest_integer(near * LOG2_E);
    double rest = x - (double)k.value * wide_ln2;
    float r = (float)rest, value = scaled((float)((1 + rest) + (double)(r * r * exp_polynomial(r))), k.integer);
    return near < -EXP_LIMIT ? 0 : near > EXP_LIMIT ? infinity() : value;
}

float kiln_lanes_powf(float x, float y) {
    float size = wide_exp((double)limited(y, power_of_two(DIGITS + 12)) * wide_log(x));
    if (is_finite_positive(x) && !is_nan(y))
        return size;
    if (is_zero(y) || bits_of(x) == ONE_BITS)
        return 1;
    if (has_no_power(x, y))
        return not_a_number();
    size = is_finite_nonzero(x) ? size : extreme_power(x, y);
    return is_odd_integer(y) ? with_sign(size, x) : size;
}

/* (e^2x - 1) / (e^2x + 1) */
float kiln_lanes_tanhf(float x) {
    float twice = 2 * magnitude(limited(x, R(0.5) * DIGITS));
    rounded k = nearest_integer(twice * LOG2_E);
    float r = multiply_add(k.value, -LN2_TAIL, multiply_add(k.value, -LN2_HEAD, twice));
    float scale = power_of_two(k.integer);
    float rise = multiply_add(scale, multiply_add(r * r, exp_polynomial(r), r), scale - 1);
    return is_nan(x) || is_tiny(x) ? x : with_sign(rise / (rise + 2), x);
}

/* Beyond 1, what is taken from 1 is small, and so is its error. */
float kiln_lanes_erff(float x) {
    float t = magnitude(limited(x, 4));
    float rest = exp_of(-t * t) * erfc_polynomial((t - 3) / (t + 3)) / (t + R(0.5));
    return is_nan(x) ? x : is_below(x, 0) ? multiply_add(x, erf_polynomial(x * x), x) : with_sign(1 - rest, x);
}
