/* Classification, signs, minimum and maximum, and exponents: the entry points for float. */
#include "f32.h"

#include "basic.h"

int kiln_lib_isnanf(float x) { return is_nan(x); }
int kiln_lib_isinff(float x) { return is_infinite(x); }
int kiln_lib_isinf_signf(float x) { return sign_of_infinity(x); }
int kiln_lib_isfinitef(float x) { return is_finite(x); }
int kiln_lib_isnormalf(float x) { return is_normal(x); }
int kiln_lib_signbitf(float x) { return is_negative(x); }
int kiln_lib_isgreaterf(float x, float y) { return is_less(y, x); }
int kiln_lib_isgreaterequalf(float x, float y) { return is_at_most(y, x); }
int kiln_lib_islessf(float x, float y) { return is_less(x, y); }
int kiln_lib_islessequalf(float x, float y) { return is_at_most(x, y); }
int kiln_lib_islessgreaterf(float x, float y) { return is_less(x, y) || is_less(y, x); }
int kiln_lib_isunorderedf(float x, float y) { return are_unordered(x, y); }
int kiln_lib_fpclassifyf(int if_nan, int if_inf, int if_normal, int if_subnormal, int if_zero, float x) {
    return classify(if_nan, if_inf, if_normal, if_subnormal, if_zero, x);
}
float kiln_lib_nanf(const char *payload) {
    (void)payload;
    return not_a_number();
}
float kiln_dev_inff(void) { return infinity(); }
float kiln_dev_huge_valf(void) { return infinity(); }
float kiln_dev_fabsf(float x) { return magnitude(x); }
float kiln_dev_copysignf(float x, float y) { return with_sign(x, y); }
float kiln_dev_fdimf(float x, float y) { return positive_difference(x, y); }
float kiln_dev_nextafterf(float x, float y) { return next_after(x, y); }
float kiln_dev_ldexpf(float x, int n) { return times_power_of_two(x, n); }
float kiln_dev_scalbnf(float x, int n) { return times_power_of_two(x, n); }
float kiln_dev_scalblnf(float x, long n) { return times_power_of_two(x, saturated_exponent(n)); }
float kiln_lib_frexpf(float x, int *exponent) { return split_exponent(x, exponent); }
int kiln_dev_ilogbf(float x) { return integer_exponent(x); }
float kiln_dev_logbf(float x) { return real_exponent(x); }

FAST_GLSL("return min(x, y);")
float kiln_dev_fminf(float x, float y) { return minimum_of(x, y); }

FAST_GLSL("return max(x, y);")
float kiln_dev_fmaxf(float x, float y) { return maximum_of(x, y); }
