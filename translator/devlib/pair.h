/* Arithmetic on unevaluated sums of two reals, for about twice the precision. None of it needs a fused multiply-add.
 *
 * Operands must keep clear of overflow, and of underflow where the low part matters. */
#pragma once

#include "real.h"

typedef struct {
    real hi, lo;
} pair;

static inline pair as_pair(real x) { return (pair){x, 0}; }
static inline real pair_value(pair a) { return a.hi + a.lo; }
static inline pair pair_negate(pair a) { return (pair){-a.hi, -a.lo}; }
static inline pair pair_select(_Bool first, pair a, pair b) { return (pair){first ? a.hi : b.hi, first ? a.lo : b.lo}; }

/* Exact where |a| >= |b| or a is zero. */
static inline pair ordered_sum(real a, real b) {
    real sum = a + b;
    return (pair){sum, (a - sum) + b};
}

static inline pair exact_sum(real a, real b) {
    real sum = a + b, b_part = sum - a;
    return (pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

/* x rounded to half of its digits. The product of two such halves, or of what they leave, is exact. */
static inline real upper_half(real x) {
    word unit = (word)1 << ((DIGITS + 1) / 2);
    return from_bits((bits_of(x) + (unit >> 1)) & ~(unit - 1));
}

/* Vector lanes know this function by name, and use a fused instruction where they have one. */
static inline real product_error(real a, real b, real product) {
    real a_hi = upper_half(a), a_lo = a - a_hi, b_hi = upper_half(b), b_lo = b - b_hi;
    return (((a_hi * b_hi - product) + a_hi * b_lo) + a_lo * b_hi) + a_lo * b_lo;
}

static inline pair exact_product(real a, real b) {
    real product = a * b;
    return (pair){product, product_error(a, b, product)};
}

static inline pair pair_add(pair a, pair b) {
    pair sum = exact_sum(a.hi, b.hi);
    return ordered_sum(sum.hi, sum.lo + (a.lo + b.lo));
}

static inline pair pair_add_real(pair a, real b) {
    pair sum = exact_sum(a.hi, b);
    return ordered_sum(sum.hi, sum.lo + a.lo);
}

static inline pair pair_multiply(pair a, pair b) {
    pair product = exact_product(a.hi, b.hi);
    return (pair){product.hi, product.lo + (a.hi * b.lo + a.lo * b.hi)};
}

static inline pair pair_multiply_real(pair a, real b) {
    pair product = exact_product(a.hi, b);
    return (pair){product.hi, product.lo + a.lo * b};
}

static inline pair pair_divide(pair a, pair b) {
    real inverse = rough_divide(1, b.hi), quotient = a.hi * inverse;
    pair back = pair_multiply_real(b, quotient);
    return ordered_sum(quotient, (((a.hi - back.hi) - back.lo) + a.lo) * inverse);
}

/* For a > 0. */
static inline pair pair_sqrt(pair a) {
    real root = rough_sqrt(a.hi);
    pair square = exact_product(root, root);
    return ordered_sum(root, rough_divide(((a.hi - square.hi) - square.lo) + a.lo, 2 * root));
}
