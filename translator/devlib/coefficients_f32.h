/* Constants and polynomials for float. Written by coefficients.sollya: change that, not this. */
#pragma once

#include "real.h"

#define LN2 (0x1.62e43p-1f)
#define LOG2_E (0x1.715476p0f)
#define SQRT_HALF (0x1.6a09e6p-1f)
#define CBRT2 (0x1.428a3p0f)
#define CBRT4 (0x1.965feap0f)
#define TWO_OVER_PI (0x1.45f306p-1f)
#define PI (0x1.921fb6p1f)
#define PI_LOW (-0x1.777a5cp-24f)
#define LN10 (0x1.26bb1cp1f)
#define LN10_LOW (-0x1.12aabap-25f)
#define TWO_THIRDS (0x1.555556p-1f)
#define TWO_THIRDS_LOW (-0x1.555556p-26f)
#define LOG_SQRT_TWO_PI (0x1.d67f1cp-1f)
#define LOG_SQRT_TWO_PI_LOW (0x1.0c97d6p-26f)
#define LN2_HEAD (0x1.62e4p-1f)
#define LN2_TAIL (0x1.7f7d1cp-20f)
#define LOG10_2_HEAD (0x1.344p-2f)
#define LOG10_2_TAIL (0x1.3509f8p-18f)
#define LOG2_E_HEAD (0x1.716p0f)
#define LOG2_E_TAIL (-0x1.7135a8p-13f)
#define LOG10_E_HEAD (0x1.bccp-2f)
#define LOG10_E_TAIL (-0x1.09d5b2p-15f)
#define HALF_PI_HEAD (0x1.922p0f)
#define HALF_PI_TAIL (-0x1.2aeef4p-18f)
#define HALF_PI_PARTS_LIMIT (0x1.8p12f)
#define HALF_PI_PART1 (0x1.922p0f)
#define HALF_PI_PART2 (-0x1.2cp-18f)
#define HALF_PI_PART3 (0x1.11p-26f)
#define HALF_PI_PART4 (0x1.68c234p-39f)

/* Four words of 2/pi, whose word 0 is the integer part. Selects cost less than a table in memory. */
static inline four_words two_over_pi_words(int first) {
    four_words words = {0x00000000u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u};
    if (first == 1)
        words = (four_words){0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u};
    if (first == 2)
        words = (four_words){0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u};
    if (first == 3)
        words = (four_words){0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u};
    if (first == 4)
        words = (four_words){0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu};
    return words;
}

/* (e^x - 1 - x) / x^2, within 2^-23. */
static inline float exp_polynomial(float x) {
    float sum = 0x1.6d541cp-10f;
    sum = multiply_add(sum, x, 0x1.12107ap-7f);
    sum = multiply_add(sum, x, 0x1.5554e4p-5f);
    sum = multiply_add(sum, x, 0x1.5554d8p-3f);
    return multiply_add(sum, x, 0x1p-1f);
}

/* (log(1 + x) - x) / x^2, within 2^-22. */
static inline float log_polynomial(float x) {
    float sum = 0x1.7b5d2cp-4f;
    sum = multiply_add(sum, x, -0x1.26517cp-3f);
    sum = multiply_add(sum, x, 0x1.2e805ap-3f);
    sum = multiply_add(sum, x, -0x1.532166p-3f);
    sum = multiply_add(sum, x, 0x1.99147ep-3f);
    sum = multiply_add(sum, x, -0x1.0005bep-2f);
    sum = multiply_add(sum, x, 0x1.555624p-2f);
    return multiply_add(sum, x, -0x1.fffffap-2f);
}

/* (2 atanh(s) - 2 s - 2/3 s^3) / s^5 at x = s^2, within 2^-22. */
static inline float atanh_polynomial(float x) {
    float sum = 0x1.d81c4ep-3f;
    sum = multiply_add(sum, x, 0x1.2479e6p-2f);
    return multiply_add(sum, x, 0x1.9999a4p-2f);
}

/* The cube root of x + 1.5, within 2^-16. */
static inline float cbrt_polynomial(float x) {
    float sum = -0x1.5687ep-7f;
    sum = multiply_add(sum, x, 0x1.702e2ep-6f);
    sum = multiply_add(sum, x, -0x1.cdf3b4p-5f);
    sum = multiply_add(sum, x, 0x1.0462a2p-2f);
    return multiply_add(sum, x, 0x1.250bdp0f);
}

/* (sin(r) - r) / r^3 at x = r^2, within 2^-25. */
static inline float sin_polynomial(float x) {
    float sum = -0x1.9aaee4p-13f;
    sum = multiply_add(sum, x, 0x1.110bdep-7f);
    return multiply_add(sum, x, -0x1.555552p-3f);
}

/* (cos(r) - 1 + r^2 / 2) / r^4 at x = r^2, within 2^-28. */
static inline float cos_polynomial(float x) {
    float sum = 0x1.9bc37cp-16f;
    sum = multiply_add(sum, x, -0x1.6c1298p-10f);
    return multiply_add(sum, x, 0x1.555554p-5f);
}

/* (atan(t) - t) / t^3 at x = t^2, within 2^-26. */
static inline float atan_polynomial(float x) {
    float sum = 0x1.66c17ap-5f;
    sum = multiply_add(sum, x, -0x1.55994ep-4f);
    sum = multiply_add(sum, x, 0x1.c3e492p-4f);
    sum = multiply_add(sum, x, -0x1.2481bp-3f);
    sum = multiply_add(sum, x, 0x1.999992p-3f);
    return multiply_add(sum, x, -0x1.555556p-2f);
}

/* (asin(t) - t) / t^3 at x = t^2, within 2^-26. */
static inline float asin_polynomial(float x) {
    float sum = 0x1.1ac0e4p-5f;
    sum = multiply_add(sum, x, 0x1.0fec3ap-6f);
    sum = multiply_add(sum, x, 0x1.ffbd92p-6f);
    sum = multiply_add(sum, x, 0x1.6d3e74p-5f);
    sum = multiply_add(sum, x, 0x1.3334cep-4f);
    return multiply_add(sum, x, 0x1.555554p-3f);
}

/* erf(t) / t - 1 at x = t^2, within 2^-29. */
static inline float erf_polynomial(float x) {
    float sum = 0x1.4c5cb4p-14f;
    sum = multiply_add(sum, x, -0x1.a5197ap-11f);
    sum = multiply_add(sum, x, 0x1.542fecp-8f);
    sum = multiply_add(sum, x, -0x1.b7fec4p-6f);
    sum = multiply_add(sum, x, 0x1.ce2d52p-4f);
    sum = multiply_add(sum, x, -0x1.81274p-2f);
    return multiply_add(sum, x, 0x1.06eba8p-3f);
}

/* erfc(t) e^(t^2) (t + 1/2) at x = (t - 3) / (t + 3), within 2^-25. */
static inline float erfc_polynomial(float x) {
    float sum = -0x1.655b58p-12f;
    sum = multiply_add(sum, x, 0x1.bcbd5p-11f);
    sum = multiply_add(sum, x, 0x1.460a08p-10f);
    sum = multiply_add(sum, x, -0x1.83b82ap-7f);
    sum = multiply_add(sum, x, 0x1.17d502p-5f);
    sum = multiply_add(sum, x, -0x1.e8a45p-5f);
    sum = multiply_add(sum, x, 0x1.0982cep-4f);
    sum = multiply_add(sum, x, -0x1.859dp-6f);
    sum = multiply_add(sum, x, -0x1.15c08p-4f);
    return multiply_add(sum, x, 0x1.40c522p-1f);
}

/* t (lgamma(t) - (t - 1/2) log(t) + t - log(2 pi) / 2) at x = 1 / t^2, within 2^-28. */
static inline float stirling_polynomial(float x) {
    float sum = 0x1.aa862ep-11f;
    sum = multiply_add(sum, x, -0x1.6c2a0ap-9f);
    return multiply_add(sum, x, 0x1.555556p-4f);
}

/* lgamma(1 + x) / x, within 2^-27. */
static inline float lgamma_near_one_polynomial(float x) {
    float sum = -0x1.1faca2p-3f;
    sum = multiply_add(sum, x, 0x1.20784ap-3f);
    sum = multiply_add(sum, x, -0x1.215efap-3f);
    sum = multiply_add(sum, x, 0x1.59bbp-3f);
    sum = multiply_add(sum, x, -0x1.a8f15ap-3f);
    sum = multiply_add(sum, x, 0x1.15169ap-2f);
    sum = multiply_add(sum, x, -0x1.9a4ceap-2f);
    sum = multiply_add(sum, x, 0x1.a51a64p-1f);
    return multiply_add(sum, x, -0x1.2788dp-1f);
}

/* lgamma(2 + x) / x, within 2^-27. */
static inline float lgamma_near_two_polynomial(float x) {
    float sum = -0x1.ff0f52p-11f;
    sum = multiply_add(sum, x, 0x1.832c5cp-9f);
    sum = multiply_add(sum, x, -0x1.e5b768p-8f);
    sum = multiply_add(sum, x, 0x1.51283ap-6f);
    sum = multiply_add(sum, x, -0x1.13df22p-4f);
    sum = multiply_add(sum, x, 0x1.4a34cep-2f);
    return multiply_add(sum, x, 0x1.b0ee6p-2f);
}
