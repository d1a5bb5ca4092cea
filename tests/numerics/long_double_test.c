/* The device library's long double against the host's, bit for bit. On x86 it is built a second time, for IEEE 754's
 * 128 bits, which glibc has under other names. */
#include "inputs.h"
#include "unit.h"

/* Included, so that they have this program's format. NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../translator/devlib/long_double.c"
#include "../../translator/devlib/long_double_math.c"
/* NOLINTEND(bugprone-suspicious-include) */

#include <float.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__) && LDBL_MANT_DIG == 113
#define HOST(name) __asm__(#name "f128")
#else
#define HOST(name) __asm__(#name "l")
#endif

#define OF_ONE(X) X(fabs) X(sqrt) X(floor) X(ceil) X(trunc) X(round) X(rint)
#define OF_TWO(X) X(copysign) X(fmod)
#define DECLARE_OF_ONE(name) long double host_##name(long double) HOST(name);
#define DECLARE_OF_TWO(name) long double host_##name(long double, long double) HOST(name);
OF_ONE(DECLARE_OF_ONE)
OF_TWO(DECLARE_OF_TWO)
DECLARE_OF_TWO(fmin)
DECLARE_OF_TWO(fmax)
long double host_ldexp(long double, int) HOST(ldexp);
long double host_frexp(long double, int *) HOST(frexp);
long double host_modf(long double, long double *) HOST(modf);
long host_lround(long double) HOST(lround);
long host_lrint(long double) HOST(lrint);

__extension__ typedef __int128 signed_wide;

enum { BYTES = IS_X87 ? 10 : 16, BIAS = 16383 };

static long rounds = 100000;
static real first, second; /* the operands, for the message */

static long double value_of(real a) {
    long double x;
    memcpy(&x, &a, sizeof x);
    return x;
}

static real words_of(long double x) {
    real a = {0, 0};
    memcpy(&a, &x, BYTES);
    return a;
}

static void expect(bool holds, const char *what) {
    if (!holds)
        fail_msg("%s of %016lx:%016lx and %016lx:%016lx", what, first.high, first.low, second.high, second.low);
}

#define EXPECT(condition) expect(condition, #condition)

/* Only x87's operators promise which NaN they give. */
static bool is_same(real got, long double wanted, bool compares_nans) {
    real bits = words_of(wanted);
    if (__builtin_isnan(wanted) && !compares_nans)
        return __builtin_isnan(value_of(got));
    return got.low == bits.low && got.high == bits.high;
}

/* Runs of ones and zeros make the ties and long carries. */
static wide random_digits(void) {
    wide digits = (wide)random_word() << 64 | random_word();
    for (uint64_t runs = random_word() % 4; runs > 0; runs--) {
        wide low = ~(wide)0 >> random_word() % 128;
        digits = random_word() % 2 ? digits & ~low : random_word() % 2 ? digits | low : digits | ~low;
    }
    return random_word() % 16 ? digits : 0;
}

/* Near the ends of the range of each float type, near the whole numbers, or near `near`. */
static int random_exponent(int near) {
    const int centres[] = {0, BIAS - 1074, BIAS - 149, BIAS, BIAS + 63, BIAS + 127, BIAS + 1023, 2 * BIAS, near, near};
    static const int spreads[] = {0, 2, 70, 130, 2 * BIAS};
    int spread = spreads[random_word() % 5];
    int exponent = centres[random_word() % 10] + (int)(random_word() % (unsigned)(2 * spread + 1)) - spread;
    return exponent < 0 ? 0 : exponent > 2 * BIAS ? 2 * BIAS + 1 : exponent;
}

static real random_number(int exponent) {
    wide fraction = random_digits() >> (129 - DIGITS);
    unsigned long top = (random_word() & 0x8000) | (unsigned)exponent;
    if (IS_X87)
        return (real){(unsigned long)(exponent != 0) << 63 | (unsigned long)fraction, top};
    return (real){(unsigned long)fraction, top << 48 | (unsigned long)(fraction >> 64)};
}

static void for_random_pairs(void (*check)(real a, real b, long double x, long double y)) {
    seed_inputs(1);
    for (long i = 0; i < rounds; i++) {
        int exponent = random_exponent(BIAS);
        first = random_number(exponent);
        second = random_word() % 16 ? random_number(random_exponent(exponent)) : with_sign(first, random_word() & 1);
        check(first, second, value_of(first), value_of(second));
    }
}

static void check_operators(real a, real b, long double x, long double y) {
    EXPECT(is_same(kiln_op_add_long_double(a, b), x + y, IS_X87));
    EXPECT(is_same(kiln_op_subtract_long_double(a, b), x - y, IS_X87));
    EXPECT(is_same(kiln_op_multiply_long_double(a, b), x * y, IS_X87));
    EXPECT(is_same(kiln_op_divide_long_double(a, b), x / y, IS_X87));
    EXPECT(kiln_op_less_long_double(a, b) == (x < y));
    EXPECT(kiln_op_at_most_long_double(a, b) == (x <= y));
    EXPECT(kiln_op_equal_long_double(a, b) == (x == y));
}

static void check_conversions(real a, real b, long double x, long double y) {
    union {
        double number;
        uint64_t bits;
    } twice = {(double)x};
    union {
        float number;
        uint32_t bits;
    } single = {(float)y};
    EXPECT(kiln_op_float_from_long_double(a, 52, 11) == twice.bits);
    EXPECT(kiln_op_float_from_long_double(b, 23, 8) == single.bits);
    EXPECT(is_same(kiln_op_float_to_long_double(twice.bits, 52, 11), twice.number, true));
    EXPECT(is_same(kiln_op_float_to_long_double(single.bits, 23, 8), single.number, true));
    wide integer = random_digits() >> random_word() % 128;
    EXPECT(is_same(kiln_op_integer_to_long_double(integer, false), (long double)integer, true));
    EXPECT(is_same(kiln_op_integer_to_long_double(0 - integer, true), (long double)(signed_wide)(0 - integer), true));
    EXPECT(!(x > -0x1p127L && x < 0x1p127L) || kiln_op_integer_from_long_double(a) == (wide)(signed_wide)x);
    EXPECT(!(x >= 0 && x < 0x1p128L) || kiln_op_integer_from_long_double(a) == (wide)x);
}

#define CHECK_OF_ONE(name) EXPECT(is_same(kiln_lib_##name##l(a), host_##name(x), false));
#define CHECK_OF_TWO(name) EXPECT(is_same(kiln_lib_##name##l(a, b), host_##name(x, y), false));

static void check_functions(real a, real b, long double x, long double y) {
    OF_ONE(CHECK_OF_ONE)
    OF_TWO(CHECK_OF_TWO)
    if (__builtin_islessgreater(x, y)) {
        CHECK_OF_TWO(fmin)
        CHECK_OF_TWO(fmax)
    }
    int count = (int)(random_word() % 70000) >> random_word() % 16, exponent = 0, host_exponent = 0;
    count = random_word() % 2 ? count : -count;
    EXPECT(is_same(kiln_lib_ldexpl(a, count), host_ldexp(x, count), false));
    EXPECT(is_same(kiln_lib_frexpl(a, &exponent), host_frexp(x, &host_exponent), false));
    EXPECT(!__builtin_isfinite(x) || exponent == host_exponent);
    real whole;
    long double host_whole;
    EXPECT(is_same(kiln_lib_modfl(a, &whole), host_modf(x, &host_whole), false));
    EXPECT(is_same(whole, host_whole, false));
    if (x > -0x1p62L && x < 0x1p62L)
        EXPECT(kiln_lib_lroundl(a) == host_lround(x) && kiln_lib_lrintl(a) == host_lrint(x));
    EXPECT(kiln_lib_fpclassifyl(0, 1, 2, 3, 4, a) == __builtin_fpclassify(0, 1, 2, 3, 4, x));
    EXPECT(kiln_lib_islessgreaterl(a, b) == __builtin_islessgreater(x, y));
    EXPECT(kiln_lib_isgreaterequall(a, b) == __builtin_isgreaterequal(x, y));
}

static void operators_match_the_host(void **state) { (void)state, for_random_pairs(check_operators); }
static void conversions_match_the_host(void **state) { (void)state, for_random_pairs(check_conversions); }
static void functions_match_the_host(void **state) { (void)state, for_random_pairs(check_functions); }

static void check_odd_encodings(real a, real b, long double x, long double y) {
    (void)x;
    first = (real){a.low ^ 1ul << 63, a.high | random_word() << 16};
    if (IS_X87 && !__builtin_isnan(y))
        check_operators(first, b, value_of(first), y);
}

static void padding_and_the_leading_bit_count_as_on_x87(void **state) {
    (void)state, for_random_pairs(check_odd_encodings);
}

int main(int argc, char **argv) {
    rounds = argc > 1 ? strtol(argv[1], NULL, 10) : rounds;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_match_the_host), cmocka_unit_test(conversions_match_the_host),
        cmocka_unit_test(functions_match_the_host), cmocka_unit_test(padding_and_the_leading_bit_count_as_on_x87)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
