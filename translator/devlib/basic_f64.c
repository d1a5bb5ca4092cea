/* Classification, signs, minimum and maximum, and exponents: the entry points for double. */
#include "f64.h"

#include "basic.h"

int kiln_lib_isnan(double x) { return is_nan(x); }
int kiln_lib_isinf(double x) { return is_infinite(x); }
int kiln_lib_isinf_sign(double x) { return sign_of_infinity(x); }
int kiln_lib_isfinite(double x) { return is_finite(x); }
int kiln_lib_isnormal(double x) { return is_normal(x); }
int kiln_lib_signbit(double x) { return is_negative(x); }
int kiln_lib_isgreater(double x, double y) { return is_less(y, x); }
int kiln_lib_isgreaterequal(double x, double y) { return is_at_most(y, x); }
int kiln_lib_isless(double x, double y) { return is_less(x, y); }
int kiln_lib_islessequal(double x, double y) { return is_at_most(x, y); }
int kiln_lib_islessgreater(double x, double y) { return is_less(x, y) || is_less(y, x); }
int kiln_lib_isunordered(double x, double y) { return are_unordered(x, y); }
int kiln_lib_fpclassify(int if_nan, int if_inf, int if_normal, int if_subnormal, int if_zero, double x) {
    return classify(if_nan, if_inf, if_normal, if_subnormal, if_zero, x);
}
double kiln_lib_nan(const char *payload) {
    (void)payload;
    return not_a_number();
}
double kiln_dev_inf(void) { return infinity(); }
double kiln_dev_huge_val(void) { return infinity(); }
double kiln_dev_fabs(double x) { return magnitude(x); }
double kiln_dev_copysign(double x, double y) { return with_sign(x, y); }
double kiln_dev_fdim(double x, double y) { return positive_difference(x, y); }
double kiln_dev_nextafter(double x, double y) { return next_after(x, y); }
double kiln_dev_ldexp(double x, int n) { return times_power_of_two(x, n); }
double kiln_dev_scalbn(double x, int n) { return times_power_of_two(x, n); }
double kiln_dev_scalbln(double x, long n) { return times_power_of_two(x, saturated_exponent(n)); }
double kiln_lib_frexp(double x, int *exponent) { return split_exponent(x, exponent); }
int kiln_dev_ilogb(double x) { return integer_exponent(x); }
double kiln_dev_logb(double x) { return real_exponent(x); }
double kiln_dev_fmin(double x, double y) { return minimum_of(x, y); }
double kiln_dev_fmax(double x, double y) { return maximum_of(x, y); }
