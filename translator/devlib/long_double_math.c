/* The functions of math.h on long double whose results are exact or correctly rounded. */
#include "long_double.h"

typedef kiln_long_double real;

#define SIGN_BIT (1ul << (IS_X87 ? 15 : 63))
enum { LEAST_NORMAL_EXPONENT = __LDBL_MIN_EXP__ - 128, WIDEST_SCALE = 1 << 16 };

static inline _Bool is_negative(real a) { return (a.high & SIGN_BIT) != 0; }
static inline real with_sign(real a, _Bool is_set) {
    return (real){a.low, (a.high & ~SIGN_BIT) | (is_set ? SIGN_BIT : 0)};
}
static inline _Bool is_normal(SoftFloat x) { return x.kind == IS_FINITE && x.exponent >= LEAST_NORMAL_EXPONENT; }
static inline _Bool is_finite_nonzero(SoftFloat x) { return x.kind == IS_FINITE && x.digits; }

typedef enum { TOWARD_ZERO, DOWN, UP, HALF_AWAY, HALF_EVEN } Rounding;

static inline SoftFloat whole_number(SoftFloat x, Rounding rounding) {
    if (x.kind != IS_FINITE || x.exponent > -2)
        return x;
    wide quarters = shifted_sticky(x.digits, -x.exponent - 2);
    unsigned push = rounding == HALF_EVEN                     ? 1 + ((unsigned)quarters >> 2 & 1)
                    : rounding == HALF_AWAY                   ? 2
                    : rounding == (x.is_negative ? DOWN : UP) ? 3
                                                              : 0;
    return finite_number(x.is_negative, (quarters + push) >> 2, 0);
}

static inline real rounded(real a, Rounding rounding) { return pack(whole_number(unpack(a), rounding)); }
static inline long rounded_to_long(real a, Rounding rounding) {
    return (long)truncated(whole_number(unpack(a), rounding));
}

/* A bit of the root for each two of the digits. */
static inline SoftFloat root_of(SoftFloat x) {
    if (x.kind == IS_NAN || is_zero(x))
        return x;
    if (x.is_negative || x.kind == IS_INFINITE)
        return x.is_negative ? invalid() : x;
    int odd = x.exponent & 1;
    wide digits = x.digits >> odd, root = 0, rest = 0;
    for (int i = 0; i < DIGITS + 2; i++, digits <<= 2) {
        wide trial = root << 2 | 1;
        rest = rest << 2 | digits >> 126;
        root = root << 1 | (rest >= trial);
        rest = rest >= trial ? rest - trial : rest;
    }
    return finite_number(0, root << 1 | (rest != 0), (x.exponent + odd) / 2 + 64 - (DIGITS + 3));
}

static inline SoftFloat remainder_of(SoftFloat x, SoftFloat y) {
    if (are_unordered(x, y))
        return chosen_nan(x, y);
    if (x.kind == IS_INFINITE || is_zero(y))
        return invalid();
    if (is_smaller(x, y))
        return x;
    return finite_number(x.is_negative, divide_digits(x, y, x.exponent - y.exponent).rest, y.exponent + 128 - DIGITS);
}

static inline real scaled(real a, long count) {
    SoftFloat x = unpack(a);
    x.exponent += count > WIDEST_SCALE ? WIDEST_SCALE : count < -WIDEST_SCALE ? -WIDEST_SCALE : (int)count;
    return pack(x);
}

static inline real chosen(real a, real b, Order wanted) {
    return unpack(b).kind == IS_NAN || compare(a, b) == wanted ? a : b;
}

int kiln_lib_isnanl(real a) { return unpack(a).kind == IS_NAN; }
int kiln_lib_isinf_signl(real a) { return unpack(a).kind != IS_INFINITE ? 0 : is_negative(a) ? -1 : 1; }
int kiln_lib_isinfl(real a) { return unpack(a).kind == IS_INFINITE; }
int kiln_lib_isfinitel(real a) { return unpack(a).kind == IS_FINITE; }
int kiln_lib_isnormall(real a) { return is_normal(unpack(a)); }
int kiln_lib_signbitl(real a) { return is_negative(a); }
int kiln_lib_isgreaterl(real a, real b) { return compare(a, b) == GREATER; }
int kiln_lib_isgreaterequall(real a, real b) { return compare(b, a) <= EQUAL; }
int kiln_lib_islessl(real a, real b) { return compare(a, b) == LESS; }
int kiln_lib_islessequall(real a, real b) { return compare(a, b) <= EQUAL; }
int kiln_lib_isunorderedl(real a, real b) { return compare(a, b) == UNORDERED; }

int kiln_lib_islessgreaterl(real a, real b) {
    Order order = compare(a, b);
    return order == LESS || order == GREATER;
}

int kiln_lib_fpclassifyl(int if_nan, int if_infinite, int if_normal, int if_subnormal, int if_zero, real a) {
    SoftFloat x = unpack(a);
    if (x.kind != IS_FINITE)
        return x.kind == IS_NAN ? if_nan : if_infinite;
    return is_normal(x) ? if_normal : is_zero(x) ? if_zero : if_subnormal;
}

real kiln_lib_nanl(const char *payload) {
    (void)payload;
    return pack(quiet_nan(0));
}

real kiln_lib_infl(void) { return pack(infinite_number(0)); }
real kiln_lib_huge_vall(void) { return pack(infinite_number(0)); }
real kiln_lib_fabsl(real a) { return with_sign(a, 0); }
real kiln_lib_copysignl(real a, real b) { return with_sign(a, is_negative(b)); }
real kiln_lib_fminl(real a, real b) { return chosen(a, b, LESS); }
real kiln_lib_fmaxl(real a, real b) { return chosen(a, b, GREATER); }
real kiln_lib_sqrtl(real a) { return pack(root_of(unpack(a))); }
real kiln_lib_fmodl(real a, real b) { return pack(remainder_of(unpack(a), unpack(b))); }
real kiln_lib_floorl(real a) { return rounded(a, DOWN); }
real kiln_lib_ceill(real a) { return rounded(a, UP); }
real kiln_lib_truncl(real a) { return rounded(a, TOWARD_ZERO); }
real kiln_lib_roundl(real a) { return rounded(a, HALF_AWAY); }
real kiln_lib_rintl(real a) { return rounded(a, HALF_EVEN); }
real kiln_lib_nearbyintl(real a) { return rounded(a, HALF_EVEN); }
long kiln_lib_lroundl(real a) { return rounded_to_long(a, HALF_AWAY); }
long kiln_lib_llroundl(real a) { return rounded_to_long(a, HALF_AWAY); }
long kiln_lib_lrintl(real a) { return rounded_to_long(a, HALF_EVEN); }
long kiln_lib_llrintl(real a) { return rounded_to_long(a, HALF_EVEN); }
real kiln_lib_ldexpl(real a, int count) { return scaled(a, count); }
real kiln_lib_scalbnl(real a, int count) { return scaled(a, count); }
real kiln_lib_scalblnl(real a, long count) { return scaled(a, count); }

real kiln_lib_frexpl(real a, int *exponent) {
    SoftFloat x = unpack(a);
    *exponent = is_finite_nonzero(x) ? x.exponent + 128 : 0;
    x.exponent = -128;
    return pack(x);
}

real kiln_lib_modfl(real a, real *whole) {
    SoftFloat x = unpack(a);
    *whole = pack(whole_number(x, TOWARD_ZERO));
    if (x.kind == IS_NAN || x.exponent <= -128)
        return pack(x);
    return pack(finite_number(x.is_negative, x.exponent < 0 ? x.digits << (128 + x.exponent) : 0, -128));
}
