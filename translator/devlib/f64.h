/* Makes `real` mean double. The algorithms are written once over `real`; a *_f64.c file includes this, then them. */
#pragma once

#include "kiln/marks.h"

typedef double real;
typedef struct {
    double re, im;
} kiln_complex;
typedef kiln_complex complex_real;
typedef unsigned long long word;
typedef long long signed_word;

#define R(literal) literal
#define MATH(name) kiln_dev_##name
#define OPERATOR(name) kiln_op_##name##_f64

#define WORD_BITS 64
#define FRACTION_BITS 52
#define BIAS 1023

KILN_GLSL("return doubleBitsToUint64(x);")
static inline word bits_of(real x) {
    word u;
    __builtin_memcpy(&u, &x, sizeof u);
    return u;
}

KILN_GLSL("return uint64BitsToDouble(u);")
static inline real from_bits(word u) {
    real x;
    __builtin_memcpy(&x, &u, sizeof x);
    return x;
}

static inline word multiply_high(word a, word b) {
    word a_low = a & 0xffffffffu, b_low = b & 0xffffffffu;
    word first = (a >> 32) * b_low + (a_low * b_low >> 32);
    word second = a_low * (b >> 32) + (first & 0xffffffffu);
    return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

#include "coefficients_f64.h"
