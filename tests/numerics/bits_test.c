/* The device library's integer, _Float16 and string functions, against the compiler's own. */
#include "devlib_prototypes.h"
#include "inputs.h"
#include "unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define assert_as_builtin(name, x) assert_int_equal(kiln_dev_##name(x), __builtin_##name(x))

static void check_32_bits(unsigned x) {
    assert_as_builtin(popcount, x);
    assert_as_builtin(parity, x);
    assert_as_builtin(ffs, (int)x);
    assert_as_builtin(clrsb, (int)x);
    assert_as_builtin(bswap16, (uint16_t)x);
    assert_as_builtin(bswap32, x);
    if (x << 1)
        assert_as_builtin(abs, (int)x);
    if (x) {
        assert_as_builtin(clz, x);
        assert_as_builtin(ctz, x);
    }
}

#define assert_both_as_builtin(name, x)                                                                                \
    do {                                                                                                               \
        assert_as_builtin(name##l, x);                                                                                 \
        assert_as_builtin(name##ll, x);                                                                                \
    } while (0)

static void check_64_bits(uint64_t x) {
    assert_both_as_builtin(popcount, x);
    assert_both_as_builtin(parity, x);
    assert_both_as_builtin(ffs, (long)x);
    assert_both_as_builtin(clrsb, (long)x);
    assert_as_builtin(bswap64, x);
    if (x << 1) {
        assert_as_builtin(labs, (long)x);
        assert_as_builtin(llabs, (long)x);
        assert_int_equal(kiln_lib_imaxabs((long)x), labs((long)x));
    }
    if (x) {
        assert_both_as_builtin(clz, x);
        assert_both_as_builtin(ctz, x);
    }
}

static void integers_match_the_builtins(void **state) {
    (void)state;
    for (int right = 0; right < 64; right++)
        for (int left = 0; left < 64; left++) {
            uint64_t x = (random_word() | 1ULL << 63) >> right << left;
            check_32_bits((unsigned)x);
            check_32_bits(~(unsigned)x);
            check_64_bits(x);
            check_64_bits(~x);
        }
    check_64_bits(0);
    check_64_bits(UINT64_MAX);
}

/* The infinity's bits give 2^16, the next number if the range went on. */
static double value_of_half(unsigned bits) {
    int exponent = (int)(bits >> 10);
    return exponent ? ldexp(1024 + (bits & 1023), exponent - 25) : ldexp(bits, -24);
}

static void check_rounding(double x, float narrow, unsigned wanted) {
    assert_int_equal(kiln_op_f64_to_half(x), wanted);
    assert_int_equal(kiln_op_f64_to_half(-x), wanted | 0x8000);
    assert_int_equal(kiln_op_f32_to_half(narrow), wanted);
    assert_int_equal(kiln_op_f32_to_half(-narrow), wanted | 0x8000);
}

static void every_half_converts_and_every_tie_goes_to_even(void **state) {
    (void)state;
    for (unsigned bits = 0; bits < 0x7c00; bits++) {
        double value = value_of_half(bits), tie = (value + value_of_half(bits + 1)) / 2;
        float negative = kiln_op_half_to_f32(bits | 0x8000);
        assert_true(kiln_op_half_to_f32(bits) == value && negative == -value && signbit(negative));
        check_rounding(value, (float)value, bits);
        check_rounding(tie, (float)tie, bits + (bits & 1));
        check_rounding(nextafter(tie, 0), nextafterf((float)tie, 0), bits);
        check_rounding(nextafter(tie, INFINITY), nextafterf((float)tie, INFINITY), bits + 1);
    }
}

static void halves_overflow_underflow_and_keep_nan(void **state) {
    (void)state;
    for (int exponent = 26; exponent < 1080; exponent++) {
        check_rounding(ldexp(1.9, exponent - 10), ldexpf(1.9F, exponent - 10), 0x7c00);
        check_rounding(ldexp(1.9, -exponent), ldexpf(1.9F, -exponent), 0);
    }
    assert_true(kiln_op_half_to_f32(0xfc00) == -INFINITY);
    assert_true(isnan(kiln_op_half_to_f32(0x7c01)));
    assert_int_equal(kiln_op_f32_to_half(nanf("1")), 0x7e00);
    assert_int_equal(kiln_op_f64_to_half(nan("1")), 0x7e00);
}

static void constants_are_what_they_say(void **state) {
    (void)state;
    assert_true(isnan(kiln_lib_nan("")) && isnan(kiln_lib_nanf("")));
    assert_true(kiln_dev_inf() == INFINITY && kiln_dev_inff() == INFINITY);
    assert_true(kiln_dev_huge_val() == INFINITY && kiln_dev_huge_valf() == INFINITY);
}

static void bytes_are_copied_and_set(void **state) {
    (void)state;
    char text[] = "abcdefgh";
    assert_ptr_equal(kiln_lib_memcpy(text + 1, "XYZ", 2), text + 1);
    assert_ptr_equal(kiln_lib_memset(text + 4, 256 + '-', 3), text + 4);
    kiln_lib_memset(text, 0, 0);
    assert_string_equal(text, "aXYd---h");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_match_the_builtins),
        cmocka_unit_test(every_half_converts_and_every_tie_goes_to_even),
        cmocka_unit_test(halves_overflow_underflow_and_keep_nan),
        cmocka_unit_test(constants_are_what_they_say),
        cmocka_unit_test(bytes_are_copied_and_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
