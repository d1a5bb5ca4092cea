/* Runs each function's kernels over seeded inputs, and judges the results by MPFR or by the host's C library. */
#include "harness.h"
#include "inputs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 1 << 16, QUICK_COUNT = 10000, ORACLE_BITS = 80, VIOLATIONS_SHOWN = 3 };

typedef struct {
    int count;
    double arguments[3][BATCH];
} batch;

typedef struct {
    float_map *map;
    int count;
    float arguments[3][BATCH], results[BATCH];
} float_job;

typedef struct {
    double_map *map;
    int count;
    double arguments[3][BATCH], results[BATCH];
} double_job;

typedef struct {
    double error;
    long violations;
} tally;

/* What one result should be. */
typedef struct {
    mpfr_t value;
    bool must_be_exact;
    double from_host;
} verdict;

static bool is_near_negative_zero(mpfr_srcptr result, mpfr_srcptr x) {
    return mpfr_number_p(result) && mpfr_sgn(x) < 0 && mpfr_cmpabs_ui(result, 1) < 0;
}

int lgamma_away_from_negative_zeros(mpfr_ptr result, mpfr_srcptr x) {
    int sign, inexact = mpfr_lgamma(result, &sign, x, MPFR_RNDN);
    return is_near_negative_zero(result, x) ? NOT_COVERED : inexact;
}

int lgamma_near_negative_zeros(mpfr_ptr result, mpfr_srcptr x) {
    if (!mpfr_number_p(x) || mpfr_sgn(x) >= 0 || mpfr_cmp_si(x, -30) < 0)
        return NOT_COVERED;
    int sign, inexact = mpfr_lgamma(result, &sign, x, MPFR_RNDN);
    return is_near_negative_zero(result, x) ? inexact : NOT_COVERED;
}

static long special_combinations(int arity) { return lround(pow(SPECIAL_COUNT, arity)); }

/* Every combination of special values comes first. */
static void fill_batch(batch *inputs, const format *f, int arity, long first) {
    for (int i = 0; i < inputs->count; i++) {
        long index = first + i;
        double x = random_argument(f), y = arity > 1 ? random_second_argument(f, x) : 0;
        double drawn[3] = {x, y, arity > 2 ? random_addend(f, x, y) : 0};
        bool special = index < special_combinations(arity);
        for (int k = 0; k < 3; k++, index /= SPECIAL_COUNT)
            inputs->arguments[k][i] = special ? special_value(f, (int)(index % SPECIAL_COUNT)) : drawn[k];
    }
}

static void run_float_job(void *given) {
    float_job *job = given;
    job->map(job->count, job->arguments[0], job->arguments[1], job->arguments[2], job->results);
}

static void run_double_job(void *given) {
    double_job *job = given;
    job->map(job->count, job->arguments[0], job->arguments[1], job->arguments[2], job->results);
}

static void run_job(const setting *where, void (*work)(void *job), void *job, size_t size) {
    if (where->enter)
        where->enter();
    if (where->worker)
        run_in_worker(where->worker, work, job, size);
    else
        work(job);
    if (where->leave)
        where->leave();
}

static void run_maps(maps kernels, const format *f, const setting *where, const batch *inputs, double *results) {
    static float_job narrow;
    static double_job wide;
    narrow.map = kernels.in_float, wide.map = kernels.in_double;
    narrow.count = wide.count = inputs->count;
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < inputs->count; i++)
            narrow.arguments[k][i] = (float)(wide.arguments[k][i] = inputs->arguments[k][i]);
    if (f == &float_format)
        run_job(where, run_float_job, &narrow, sizeof narrow);
    else
        run_job(where, run_double_job, &wide, sizeof wide);
    for (int i = 0; i < inputs->count; i++)
        results[i] = f == &float_format ? narrow.results[i] : wide.results[i];
}

/* Returns false where the function's row does not cover these arguments. */
static bool consult_oracle(const tested_function *function, const format *f, const double *arguments, verdict *wanted) {
    MPFR_DECL_INIT(x, 53);
    MPFR_DECL_INIT(y, 53);
    mpfr_set_d(x, arguments[0], MPFR_RNDN);
    mpfr_set_d(y, arguments[1], MPFR_RNDN);
    int inexact = function->oracle(wanted->value, x, y);
    double nearest = in_format(f, mpfr_get_d(wanted->value, MPFR_RNDN));
    wanted->must_be_exact = !inexact && mpfr_cmp_d(wanted->value, nearest) == 0;
    return inexact != NOT_COVERED;
}

/* Infinity counts as the power of two after the largest number. */
static void saturate(mpfr_ptr value, const format *f) {
    if (mpfr_inf_p(value) || (mpfr_regular_p(value) && mpfr_get_exp(value) > f->max_exponent + 1))
        mpfr_set_si_2exp(value, mpfr_sgn(value), f->max_exponent + 1, MPFR_RNDN);
}

static double error_in_ulp(const tested_function *function, const format *f, const verdict *wanted, double result) {
    double nearest = mpfr_get_d(wanted->value, MPFR_RNDN);
    if (isnan(nearest) || isnan(result))
        return isnan(nearest) && isnan(result) ? 0 : INFINITY;
    if (!signbit(nearest) != !signbit(result) && !function->in_ulp_of_one)
        return INFINITY;
    if (nearest == result && wanted->must_be_exact)
        return 0;
    MPFR_DECL_INIT(exact, ORACLE_BITS);
    MPFR_DECL_INIT(difference, ORACLE_BITS);
    mpfr_set(exact, wanted->value, MPFR_RNDN);
    mpfr_set_d(difference, result, MPFR_RNDN);
    saturate(exact, f);
    saturate(difference, f);
    long lowest = function->in_ulp_of_one ? 1 : 2 - f->max_exponent;
    long exponent = mpfr_zero_p(exact) || mpfr_get_exp(exact) < lowest ? lowest : mpfr_get_exp(exact);
    mpfr_sub(difference, difference, exact, MPFR_RNDN);
    mpfr_mul_2si(difference, difference, f->digits - exponent, MPFR_RNDN);
    return fabs(mpfr_get_d(difference, MPFR_RNDN));
}

static bool is_excused_by_flushing(const format *f, const double *arguments, const verdict *wanted, double result) {
    for (int k = 0; k < 3; k++)
        if (arguments[k] != 0 && fabs(arguments[k]) < smallest_normal(f))
            return true;
    return result == 0 && !mpfr_zero_p(wanted->value) &&
           fabs(mpfr_get_d(wanted->value, MPFR_RNDN)) <= smallest_normal(f);
}

static void judge(const tested_function *function, const format *f, const setting *where, const double *arguments,
                  const verdict *wanted, double result, tally *worst) {
    bool flushes = f == &float_format ? where->flushes_floats : where->flushes_doubles;
    if (flushes && is_excused_by_flushing(f, arguments, wanted, result))
        return;
    double error = error_in_ulp(function, f, wanted, result);
    worst->error = fmax(worst->error, error);
    if (error <= (wanted->must_be_exact ? 0 : function->bound))
        return;
    if (where->calls_host_library && result == wanted->from_host)
        return;
    if (worst->violations++ < VIOLATIONS_SHOWN)
        fprintf(stderr, "FAILED: %s in %s, %s: (%a, %a, %a) gave %a for %a, off by %g ULP\n", function->name, f->name,
                where->name, arguments[0], arguments[1], arguments[2], result, mpfr_get_d(wanted->value, MPFR_RNDN),
                error);
}

static void measure_batch(const tested_function *function, const format *f, const setting *settings, int setting_count,
                          const batch *inputs, tally *worst) {
    static double results[MAX_SETTINGS][BATCH], from_host[BATCH];
    for (int s = 0; s < setting_count; s++)
        run_maps(function->tested, f, &settings[s], inputs, results[s]);
    run_maps(function->host, f, &(setting){.name = "host"}, inputs, from_host);
    verdict wanted = {.must_be_exact = true};
    mpfr_init2(wanted.value, ORACLE_BITS);
    for (int i = 0; i < inputs->count; i++) {
        double arguments[3] = {inputs->arguments[0][i], inputs->arguments[1][i], inputs->arguments[2][i]};
        wanted.from_host = from_host[i];
        if (!function->oracle)
            mpfr_set_d(wanted.value, from_host[i], MPFR_RNDN);
        else if (!consult_oracle(function, f, arguments, &wanted))
            continue;
        for (int s = 0; s < setting_count; s++)
            judge(function, f, &settings[s], arguments, &wanted, results[s][i], &worst[s]);
    }
    mpfr_clear(wanted.value);
}

/* Prints one cell for each setting, and returns how many break the bound. */
static int measure_function(const tested_function *function, const format *f, const setting *settings,
                            int setting_count, long random_count) {
    static batch inputs;
    tally worst[MAX_SETTINGS] = {0};
    long total = special_combinations(function->arity) + random_count;
    seed_inputs(1);
    for (long first = 0; first < total; first += BATCH) {
        inputs.count = total - first < BATCH ? (int)(total - first) : BATCH;
        fill_batch(&inputs, f, function->arity, first);
        measure_batch(function, f, settings, setting_count, &inputs, worst);
    }
    int failures = 0;
    for (int s = 0; s < setting_count; s++) {
        printf(" %.*f |", function->oracle || worst[s].error > 0 ? 2 : 0, worst[s].error);
        failures += worst[s].violations > 0;
    }
    return failures;
}

static void print_heading(const setting *settings, int setting_count) {
    printf("| Function | Bound |");
    for (int column = 0; column < 2 * setting_count; column++)
        printf(" %s, %s |", column < setting_count ? "float" : "double", settings[column % setting_count].name);
    printf("\n|---|--:|");
    for (int column = 0; column < 2 * setting_count; column++)
        printf("--:|");
    printf("\n");
}

int measure_functions(int argc, char **argv, const setting *settings, int setting_count) {
    char *rest = "";
    long count = argc > 1 ? strtol(argv[1], &rest, 10) : QUICK_COUNT;
    if (argc > 3 || *rest || count < 0 || setting_count > MAX_SETTINGS) {
        fprintf(stderr, "usage: %s [COUNT [FUNCTION]]\n", argv[0]);
        return 2;
    }
    int failures = 0, measured = 0;
    print_heading(settings, setting_count);
    for (const tested_function *function = tested_functions; function->name; function++) {
        if (argc > 2 && strcmp(argv[2], function->name) != 0)
            continue;
        printf("| `%s` | %g |", function->name, function->bound);
        failures += measure_function(function, &float_format, settings, setting_count, count);
        failures += measure_function(function, &double_format, settings, setting_count, count);
        printf("\n");
        fflush(stdout);
        measured++;
    }
    if (!measured)
        fprintf(stderr, "no function is named %s\n", argv[2]);
    mpfr_free_cache();
    return failures || !measured;
}
