/* The device library's complex functions, against the host's in long double. An error is measured in ULP of the larger
 * part of the result. Prints a Markdown table; the argument is the number of random inputs. */
#include "devlib_prototypes.h"
#include "inputs.h"
#include "simulated_driver.h"

#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef long double complex wide;

enum { BOUND = 8, QUICK_COUNT = 20000 };

typedef struct {
    const char *name;
    wide (*host)(wide);
    kiln_complexf (*in_float)(kiln_complexf);
    kiln_complex (*in_double)(kiln_complex);
} unary;

typedef struct {
    const char *name;
    wide (*host)(wide, wide);
    kiln_complexf (*in_float)(kiln_complexf, kiln_complexf);
    kiln_complex (*in_double)(kiln_complex, kiln_complex);
} binary;

static wide multiply(wide z, wide w) { return z * w; }
static wide divide(wide z, wide w) { return z / w; }

/* The parts, and the modulus and argument, are tested in pairs. */
static wide polar(wide z) { return __builtin_complex(cabsl(z), cargl(z)); }
static kiln_complexf polar_float(kiln_complexf z) { return (kiln_complexf){kiln_lib_cabsf(z), kiln_lib_cargf(z)}; }
static kiln_complex polar_double(kiln_complex z) { return (kiln_complex){kiln_lib_cabs(z), kiln_lib_carg(z)}; }
static wide parts(wide z) { return z; }
static kiln_complexf parts_float(kiln_complexf z) { return (kiln_complexf){kiln_lib_crealf(z), kiln_lib_cimagf(z)}; }
static kiln_complex parts_double(kiln_complex z) { return (kiln_complex){kiln_lib_creal(z), kiln_lib_cimag(z)}; }

#define UNARY(name) {#name, name##l, kiln_lib_##name##f, kiln_lib_##name}
static const unary unaries[] = {UNARY(cexp),
                                UNARY(clog),
                                UNARY(csqrt),
                                UNARY(csin),
                                UNARY(ccos),
                                UNARY(ctan),
                                UNARY(csinh),
                                UNARY(ccosh),
                                UNARY(ctanh),
                                UNARY(casin),
                                UNARY(cacos),
                                UNARY(catan),
                                UNARY(casinh),
                                UNARY(cacosh),
                                UNARY(catanh),
                                UNARY(conj),
                                UNARY(cproj),
                                {"cabs, carg", polar, polar_float, polar_double},
                                {"creal, cimag", parts, parts_float, parts_double}};
static const binary product = {"*", multiply, kiln_op_multiply_c32, kiln_op_multiply_c64};
static const binary quotient = {"/", divide, kiln_op_divide_c32, kiln_op_divide_c64};
static const binary power = {"cpow", cpowl, kiln_lib_cpowf, kiln_lib_cpow};

static wide wide_of(long double re, long double im) { return __builtin_complex(re, im); }
static kiln_complexf to_float(wide z) { return (kiln_complexf){(float)creall(z), (float)cimagl(z)}; }
static kiln_complex to_double(wide z) { return (kiln_complex){(double)creall(z), (double)cimagl(z)}; }
static wide from_float(kiln_complexf z) { return wide_of(z.re, z.im); }
static wide from_double(kiln_complex z) { return wide_of(z.re, z.im); }
static bool is_finite(wide z) { return isfinite(creall(z)) && isfinite(cimagl(z)); }
static bool has_nan(wide z) { return isnan(creall(z)) || isnan(cimagl(z)); }
static bool is_infinite(wide z) { return isinf(creall(z)) || isinf(cimagl(z)); }
static long double larger_part(wide z) { return fmaxl(fabsl(creall(z)), fabsl(cimagl(z))); }

static long double saturated(const format *f, long double x) {
    return copysignl(fminl(fabsl(x), ldexpl(1, f->max_exponent + 1)), x);
}

static double part_error(const format *f, long double got, long double wanted, long double scale, bool sign_matters) {
    if (isnan(got) || isnan(wanted))
        return isnan(got) && isnan(wanted) ? 0 : INFINITY;
    if (!sign_matters)
        got = copysignl(got, wanted);
    if (!signbit(got) != !signbit(wanted))
        return INFINITY;
    int exponent = ilogbl(fmaxl(saturated(f, scale), smallest_normal(f)));
    return (double)ldexpl(fabsl(saturated(f, got) - saturated(f, wanted)), f->digits - 1 - exponent);
}

static double error_in_ulp(const format *f, wide got, wide wanted, bool signs_matter) {
    return fmax(part_error(f, creall(got), creall(wanted), larger_part(wanted), signs_matter),
                part_error(f, cimagl(got), cimagl(wanted), larger_part(wanted), signs_matter));
}

static wide random_complex(const format *f) {
    double re = random_argument(f);
    return wide_of(re, random_second_argument(f, re));
}

static wide special_complex(const format *f, long index, int count) {
    return wide_of(special_value(f, (int)(index % count)), special_value(f, (int)(index / count % count)));
}

static double note(double worst, double error, const char *name, wide z, wide w, wide got) {
    if (error > BOUND && error > worst)
        fprintf(stderr, "FAILED: %s (%La, %La) (%La, %La) gave (%La, %La), off by %g ULP\n", name, creall(z), cimagl(z),
                creall(w), cimagl(w), creall(got), cimagl(got), error);
    return fmax(worst, error);
}

/* Annex G leaves many signs open beside a NaN, and where both parts are infinite. */
static double measure_unary(const unary *function, const format *f, long count) {
    double worst = 0;
    for (long i = -SPECIAL_COUNT * SPECIAL_COUNT; i < count; i++) {
        simulated_driver_is_exact = i & 1;
        wide z = i < 0 ? special_complex(f, -i, SPECIAL_COUNT) : random_complex(f), wanted = function->host(z);
        wide got = f == &float_format ? from_float(function->in_float(to_float(z)))
                                      : from_double(function->in_double(to_double(z)));
        bool open = has_nan(z) || has_nan(wanted) || (isinf(creall(z)) && isinf(cimagl(z)));
        worst = note(worst, error_in_ulp(f, got, wanted, !open), function->name, z, 0, got);
    }
    return worst;
}

static wide apply(const binary *function, const format *f, wide z, wide w) {
    return f == &float_format ? from_float(function->in_float(to_float(z), to_float(w)))
                              : from_double(function->in_double(to_double(z), to_double(w)));
}

static double distance_in_ulp(const format *f, wide got, wide wanted) {
    int exponent = ilogbl(fmaxl(larger_part(wanted), smallest_normal(f)));
    return is_finite(got) ? (double)ldexpl(larger_part(got - wanted), f->digits - 1 - exponent) : INFINITY;
}

/* Annex G says only whether a result is infinite, and nothing of the parts of one that overflows. */
static double measure_operator(const binary *function, const format *f, long count) {
    enum { SPECIALS = 10, PAIRS = SPECIALS * SPECIALS };
    double worst = 0;
    for (long i = -PAIRS * PAIRS; i < count; i++) {
        simulated_driver_is_exact = i & 1;
        wide z = i < 0 ? special_complex(f, -i, SPECIALS) : random_complex(f);
        wide w = i < 0 ? special_complex(f, -i / PAIRS, SPECIALS) : random_complex(f);
        wide wanted = function->host(z, w), got = apply(function, f, z, w);
        if (!is_finite(wanted))
            worst = note(worst, !is_finite(got) && is_infinite(got) == is_infinite(wanted) ? 0 : INFINITY,
                         function->name, z, w, got);
        else if (larger_part(wanted) < ldexpl(1, f->max_exponent))
            worst = note(worst, distance_in_ulp(f, got, wanted), function->name, z, w, got);
    }
    return worst;
}

/* The exponential magnifies the rounding of w log z, so the error is counted in units of 1 + |w log z|. */
static double measure_power(const binary *function, const format *f, long count) {
    double worst = apply(function, f, 0, 0) == 1 && apply(function, f, 0, 2) == 0 ? 0 : INFINITY;
    for (long i = 0; i < count; i++) {
        wide z = random_complex(f), w = in_format(f, random_between(-4, 4));
        w += wide_of(0, in_format(f, random_between(-4, 4)));
        wide wanted = function->host(z, w), got = apply(function, f, z, w);
        if (is_finite(z) && z != 0 && larger_part(wanted) < ldexpl(1, f->max_exponent))
            worst = note(worst, distance_in_ulp(f, got, wanted) / (double)(1 + cabsl(w * clogl(z))), function->name, z,
                         w, got);
    }
    return worst;
}

static int report(const char *name, double in_float, double in_double) {
    printf("| `%s` | %.2f | %.2f |\n", name, in_float, in_double);
    return in_float > BOUND || in_double > BOUND;
}

static int report_binary(double (*measure)(const binary *, const format *, long), const binary *function, long count) {
    double in_float = measure(function, &float_format, count);
    return report(function->name, in_float, measure(function, &double_format, count));
}

int main(int argc, char **argv) {
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : QUICK_COUNT;
    printf("| Function | float | double |\n|---|--:|--:|\n");
    int failures = report_binary(measure_operator, &product, count);
    failures += report_binary(measure_operator, &quotient, count);
    failures += report_binary(measure_power, &power, count);
    for (const unary *function = unaries; function < unaries + sizeof unaries / sizeof *unaries; function++) {
        double in_float = measure_unary(function, &float_format, count);
        failures += report(function->name, in_float, measure_unary(function, &double_format, count));
    }
    return failures != 0;
}
