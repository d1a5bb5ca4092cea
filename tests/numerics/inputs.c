/* Seeded arguments for numerical tests. */
#include "inputs.h"

#include <math.h>

const format float_format = {"float", 24, 127}, double_format = {"double", 53, 1023};

static uint64_t state;

void seed_inputs(uint64_t seed) { state = seed; }

static uint64_t random_half_word(void) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state >> 32;
}

uint64_t random_word(void) {
    uint64_t upper = random_half_word();
    return upper << 32 | random_half_word();
}

static int random_int(int low, int high) { return low + (int)(random_half_word() * (uint64_t)(high - low + 1) >> 32); }
double random_between(double low, double high) {
    return low + (high - low) * ldexp((double)(random_word() >> 11), -53);
}
double in_format(const format *f, double value) { return f->digits == float_format.digits ? (float)value : value; }
double smallest_normal(const format *f) { return ldexp(1, 1 - f->max_exponent); }

/* Either sign, and an exponent from low to high. */
static double random_scale(int low, int high) {
    double mantissa = random_between(1, 2);
    double size = ldexp(mantissa, random_int(low, high));
    return random_int(0, 1) ? size : -size;
}

double special_value(const format *f, int index) {
    double epsilon = ldexp(1, 1 - f->digits), normal = smallest_normal(f),
           largest = ldexp(2 - epsilon, f->max_exponent);
    /* The numbers of each format that lie closest to a multiple of pi/2. */
    double hardest_angle = f->digits == float_format.digits ? ldexp(16367173, 72) : ldexp(6381956970095103, 797);
    double sizes[SPECIAL_COUNT / 2] = {0,
                                       INFINITY,
                                       NAN,
                                       1,
                                       2,
                                       3,
                                       0.5,
                                       1.5,
                                       2.5,
                                       10,
                                       1 + epsilon,
                                       1 - epsilon / 2,
                                       0.5 - epsilon / 4,
                                       normal,
                                       normal * epsilon,
                                       normal * (1 - epsilon),
                                       largest,
                                       1 / epsilon + 1,
                                       M_PI / 2,
                                       hardest_angle};
    return in_format(f, index % 2 ? -sizes[index / 2] : sizes[index / 2]);
}

static double nudged(const format *f, double value) { return value * (1 + random_scale(-f->digits - 2, -2)); }

double random_argument(const format *f) {
    double exp_range = 0.7 * (f->max_exponent + f->digits);
    switch (random_int(0, 11)) {
    case 0: return in_format(f, random_between(-1, 1));
    case 1: return in_format(f, random_between(-exp_range, exp_range));
    case 2: return in_format(f, nudged(f, random_int(-6, 6) / 2.0));
    case 3: return in_format(f, nudged(f, random_int(-200, 200)));
    case 4: return in_format(f, M_PI / 2 * round(random_scale(0, 24)));
    case 5: return random_int(-60, 60) / 2.0;
    case 6: return in_format(f, random_scale(-f->digits - 8, f->digits + 8));
    case 7:
    case 8: return in_format(f, random_scale(-3, 4));
    default: return in_format(f, random_scale(1 - f->max_exponent - f->digits, f->max_exponent));
    }
}

double random_second_argument(const format *f, double x) {
    double reach = f->max_exponent + f->digits, y = 0;
    switch (random_int(0, 5)) {
    case 0: y = x * random_scale(-3, 3); break;
    case 1: y = random_between(-reach, reach) / log2(fabs(x)); break; /* powers over the whole range */
    case 2: y = ldexp(1 + ldexp(random_int(0, 3), -random_int(1, f->digits)), random_int(-3, 3)); break; /* ties */
    default: y = random_argument(f);
    }
    return isnan(y) ? 1 : in_format(f, y);
}

/* Cancels the product, or lies where it decides the rounding. */
double random_addend(const format *f, double x, double y) {
    switch (random_int(0, 4)) {
    case 0: return in_format(f, -x * y);
    case 1: return in_format(f, nudged(f, -x * y));
    case 2: return in_format(f, x * y * random_scale(-3 * f->digits, f->digits + 6));
    case 3: return in_format(f, ldexp(copysign(exp2(logb(x * y)), random_scale(0, 0)), random_int(-4, f->digits + 6)));
    default: return random_argument(f);
    }
}
