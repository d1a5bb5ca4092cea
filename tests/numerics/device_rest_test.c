/* complex.h, _Float16 and the bit-counting builtins in translated kernels. Each helper runs once in a kernel and once
 * on the host, where it is the compiler's and the C library's work. */
#include "inputs.h"
#include "unit.h"

#include <complex.h>
#include <float.h>
#include <kiln.h>
#include <stdlib.h>

enum { N = 2000, COMPLEX_RESULTS = 21, BIT_RESULTS = 16, COMPLEX_BOUND = 32 };

#define EVALUATE_COMPLEX(r, z, w, f)                                                                                   \
    r[0] = z * w, r[1] = z / w, r[2] = cpow##f(z, w), r[3] = cabs##f(z), r[4] = carg##f(z),                            \
    r[5] = cproj##f(conj##f(z)), r[6] = cexp##f(z), r[7] = clog##f(z), r[8] = csqrt##f(z), r[9] = csin##f(z),          \
    r[10] = ccos##f(z), r[11] = ctan##f(z), r[12] = csinh##f(z), r[13] = ccosh##f(z), r[14] = ctanh##f(z),             \
    r[15] = casin##f(z), r[16] = cacos##f(z), r[17] = catan##f(z), r[18] = casinh##f(z), r[19] = cacosh##f(z),         \
    r[20] = catanh##f(z)

static void in_float(float complex z, float complex w, float complex *r) { EVALUATE_COMPLEX(r, z, w, f); }
static void in_double(double complex z, double complex w, double complex *r) { EVALUATE_COMPLEX(r, z, w, ); }

KILN_COMPUTE static void map_float(const float complex *z, float complex results[N][COMPLEX_RESULTS]) {
    for (int i = 0; i < N; i++)
        in_float(z[i], z[i + 1] / 2, results[i]);
}

KILN_COMPUTE static void map_double(const double complex *z, double complex results[N][COMPLEX_RESULTS]) {
    for (int i = 0; i < N; i++)
        in_double(z[i], z[i + 1] / 2, results[i]);
}

static void complex_functions_match_the_host(void **state) {
    (void)state;
    static float complex narrow[N + 1], narrow_results[N][COMPLEX_RESULTS];
    static double complex z[N + 1], results[N][COMPLEX_RESULTS];
    for (int i = 0; i <= N; i++) {
        double re = random_between(-4, 4);
        z[i] = narrow[i] = (float complex)(re + random_between(-4, 4) * I);
    }
    map_float(narrow, narrow_results);
    map_double(z, results);
    for (int i = 0; i < N; i++) {
        double complex wanted[COMPLEX_RESULTS];
        in_double(z[i], z[i + 1] / 2, wanted);
        for (int k = 0; k < COMPLEX_RESULTS; k++) {
            assert_true(cabs(narrow_results[i][k] - wanted[k]) <= COMPLEX_BOUND * FLT_EPSILON * cabs(wanted[k]));
            assert_true(cabs(results[i][k] - wanted[k]) <= COMPLEX_BOUND * DBL_EPSILON * cabs(wanted[k]));
        }
    }
}

static void count_bits(long long x, long long *r) {
    unsigned long long all = (unsigned long long)x;
    unsigned low = (unsigned)x;
    r[0] = __builtin_popcount(low), r[1] = __builtin_popcountll(all);
    r[2] = __builtin_parity(low), r[3] = __builtin_parityll(all);
    r[4] = low ? __builtin_clz(low) : 0, r[5] = all ? __builtin_clzll(all) : 0;
    r[6] = low ? __builtin_ctz(low) : 0, r[7] = all ? __builtin_ctzll(all) : 0;
    r[8] = __builtin_ffs((int)x), r[9] = __builtin_ffsll(x);
    r[10] = __builtin_clrsb((int)x), r[11] = __builtin_clrsbll(x);
    r[12] = __builtin_bswap32(low) + __builtin_bswap16((unsigned short)x), r[13] = (long long)__builtin_bswap64(all);
    r[14] = abs((int)x / 2), r[15] = llabs(x / 2);
}

KILN_COMPUTE static void map_bits(const long long *x, long long results[N][BIT_RESULTS]) {
    for (int i = 0; i < N; i++)
        count_bits(x[i], results[i]);
}

static void bit_counts_match_the_host(void **state) {
    (void)state;
    static long long x[N], results[N][BIT_RESULTS];
    for (int i = 1; i < N; i++)
        x[i] = (long long)(random_word() << i % 64) >> i % 61;
    map_bits(x, results);
    for (int i = 0; i < N; i++) {
        long long wanted[BIT_RESULTS];
        count_bits(x[i], wanted);
        assert_memory_equal(results[i], wanted, sizeof wanted);
    }
}

#ifdef __FLT16_MAX__
static void through_half(double x, float *r) { r[0] = (_Float16)x, r[1] = (_Float16)(float)x; }

KILN_COMPUTE static void map_half(const double *x, float results[N][2]) {
    for (int i = 0; i < N; i++)
        through_half(x[i], results[i]);
}

static void halves_match_the_host(void **state) {
    (void)state;
    static double x[N];
    static float results[N][2];
    for (int i = 0; i < N; i++)
        x[i] = random_argument(&double_format);
    map_half(x, results);
    for (int i = 0; i < N; i++) {
        float wanted[2];
        through_half(x[i], wanted);
        assert_memory_equal(results[i], wanted, sizeof wanted);
    }
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(complex_functions_match_the_host),
        cmocka_unit_test(bit_counts_match_the_host),
#ifdef __FLT16_MAX__
        cmocka_unit_test(halves_match_the_host),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
