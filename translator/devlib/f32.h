/* Makes `real` mean float. The algorithms are written once over `real`; a *_f32.c file includes this, then them. */
#pragma once

#include "kiln/marks.h"

typedef float real;
typedef struct {
    float re, im;
} kiln_complexf;
typedef kiln_complexf complex_real;
typedef unsigned word;
typedef int signed_word;

#define R(literal) literal##f
#define MATH(name) kiln_dev_##name##f
#define OPERATOR(name) kiln_op_##name##_f32

#define WORD_BITS 32
#define FRACTION_BITS 23
#define BIAS 127

KILN_GLSL("return floatBitsToUint(x);")
static inline word bits_of(real x) {
    word u;
    __builtin_memcpy(&u, &x, sizeof u);
    return u;
}

KILN_GLSL("return uintBitsToFloat(u);")
static inline real from_bits(word u) {
    real x;
    __builtin_memcpy(&x, &u, sizeof x);
    return x;
}

KILN_GLSL("uint upper, lower; umulExtended(a, b, upper, lower); return upper;")
static inline word multiply_high(word a, word b) { return (word)((unsigned long long)a * b >> 32); }

#include "coefficients_f32.h"
