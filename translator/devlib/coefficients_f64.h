/* Constants and polynomials for double. Written by coefficients.sollya: change that, not this. */
#pragma once

#include "real.h"

#define LN2 (0x1.62e42fefa39efp-1)
#define LOG2_E (0x1.71547652b82fep0)
#define SQRT_HALF (0x1.6a09e667f3bcdp-1)
#define CBRT2 (0x1.428a2f98d728bp0)
#define CBRT4 (0x1.965fea53d6e3dp0)
#define TWO_OVER_PI (0x1.45f306dc9c883p-1)
#define PI (0x1.921fb54442d18p1)
#define PI_LOW (0x1.1a62633145c07p-53)
#define LN10 (0x1.26bb1bbb55516p1)
#define LN10_LOW (-0x1.f48ad494ea3e9p-53)
#define TWO_THIRDS (0x1.5555555555555p-1)
#define TWO_THIRDS_LOW (0x1.5555555555555p-55)
#define LOG_SQRT_TWO_PI (0x1.d67f1c864beb5p-1)
#define LOG_SQRT_TWO_PI_LOW (-0x1.65b5a1b7ff5dfp-55)
#define LN2_HEAD (0x1.62e42fefa4p-1)
#define LN2_TAIL (-0x1.8432a1b0e2634p-43)
#define LOG10_2_HEAD (0x1.34413509f8p-2)
#define LOG10_2_TAIL (-0x1.80433b83b532ap-44)
#define LOG2_E_HEAD (0x1.7154768p0)
#define LOG2_E_TAIL (-0x1.6a3e80f444178p-27)
#define LOG10_E_HEAD (0x1.bcb7b18p-2)
#define LOG10_E_TAIL (-0x1.6c8d78e6acaa4p-29)
#define HALF_PI_HEAD (0x1.921fb58p0)
#define HALF_PI_TAIL (-0x1.dde973dcb3b3ap-27)
#define HALF_PI_PARTS_LIMIT (0x1.8p20)
#define HALF_PI_PART1 (0x1.921fb544p0)
#define HALF_PI_PART2 (0x1.0b462p-34)
#define HALF_PI_PART3 (-0x1.cb3b399dp-55)
#define HALF_PI_PART4 (-0x1.d1fc8f8cbb5bfp-89)

/* Four words of 2/pi, whose word 0 is the integer part. Selects cost less than a table in memory. */
static inline four_words two_over_pi_words(int first) {
    four_words words = {0x0000000000000000u, 0xa2f9836e4e441529u, 0xfc2757d1f534ddc0u, 0xdb6295993c439041u};
    if (first == 1)
        words = (four_words){0xa2f9836e4e441529u, 0xfc2757d1f534ddc0u, 0xdb6295993c439041u, 0xfe5163abdebbc561u};
    if (first == 2)
        words = (four_words){0xfc2757d1f534ddc0u, 0xdb6295993c439041u, 0xfe5163abdebbc561u, 0xb7246e3a424dd2e0u};
    if (first == 3)
        words = (four_words){0xdb6295993c439041u, 0xfe5163abdebbc561u, 0xb7246e3a424dd2e0u, 0x06492eea09d1921cu};
    if (first == 4)
        words = (four_words){0xfe5163abdebbc561u, 0xb7246e3a424dd2e0u, 0x06492eea09d1921cu, 0xfe1deb1cb129a73eu};
    if (first == 5)
        words = (four_words){0xb7246e3a424dd2e0u, 0x06492eea09d1921cu, 0xfe1deb1cb129a73eu, 0xe88235f52ebb4484u};
    if (first == 6)
        words = (four_words){0x06492eea09d1921cu, 0xfe1deb1cb129a73eu, 0xe88235f52ebb4484u, 0xe99c7026b45f7e41u};
    if (first == 7)
        words = (four_words){0xfe1deb1cb129a73eu, 0xe88235f52ebb4484u, 0xe99c7026b45f7e41u, 0x3991d639835339f4u};
    if (first == 8)
        words = (four_words){0xe88235f52ebb4484u, 0xe99c7026b45f7e41u, 0x3991d639835339f4u, 0x9c845f8bbdf9283bu};
    if (first == 9)
        words = (four_words){0xe99c7026b45f7e41u, 0x3991d639835339f4u, 0x9c845f8bbdf9283bu, 0x1ff897ffde05980fu};
    if (first == 10)
        words = (four_words){0x3991d639835339f4u, 0x9c845f8bbdf9283bu, 0x1ff897ffde05980fu, 0xef2f118b5a0a6d1fu};
    if (first == 11)
        words = (four_words){0x9c845f8bbdf9283bu, 0x1ff897ffde05980fu, 0xef2f118b5a0a6d1fu, 0x6d367ecf27cb09b7u};
    if (first == 12)
        words = (four_words){0x1ff897ffde05980fu, 0xef2f118b5a0a6d1fu, 0x6d367ecf27cb09b7u, 0x4f463f669e5fea2du};
    if (first == 13)
        words = (four_words){0xef2f118b5a0a6d1fu, 0x6d367ecf27cb09b7u, 0x4f463f669e5fea2du, 0x7527bac7ebe5f17bu};
    if (first == 14)
        words = (four_words){0x6d367ecf27cb09b7u, 0x4f463f669e5fea2du, 0x7527bac7ebe5f17bu, 0x3d0739f78a5292eau};
    if (first == 15)
        words = (four_words){0x4f463f669e5fea2du, 0x7527bac7ebe5f17bu, 0x3d0739f78a5292eau, 0x6bfb5fb11f8d5d08u};
    if (first == 16)
        words = (four_words){0x7527bac7ebe5f17bu, 0x3d0739f78a5292eau, 0x6bfb5fb11f8d5d08u, 0x56033046fc7b6babu};
    return words;
}

/* (e^x - 1 - x) / x^2, within 2^-59. */
static inline double exp_polynomial(double x) {
    double sum = 0x1.1f885601e3918p-29;
    sum = multiply_add(sum, x, 0x1.af521fba13425p-26);
    sum = multiply_add(sum, x, 0x1.27e4cefb2fc82p-22);
    sum = multiply_add(sum, x, 0x1.71de00318b93ep-19);
    sum = multiply_add(sum, x, 0x1.a01a01abd1dc4p-16);
    sum = multiply_add(sum, x, 0x1.a01a01ac8577ep-13);
    sum = multiply_add(sum, x, 0x1.6c16c16c1564ap-10);
    sum = multiply_add(sum, x, 0x1.111111110ffcbp-7);
    sum = multiply_add(sum, x, 0x1.5555555555557p-5);
    sum = multiply_add(sum, x, 0x1.5555555555557p-3);
    return multiply_add(sum, x, 0x1p-1);
}

/* (log(1 + x) - x) / x^2, within 2^-54. */
static inline double log_polynomial(double x) {
    double sum = 0x1.c594a2852a124p-6;
    sum = multiply_add(sum, x, -0x1.f3eaff858e12bp-5);
    sum = multiply_add(sum, x, 0x1.07eafa792631p-4);
    sum = multiply_add(sum, x, -0x1.cbd6d15df7c72p-5);
    sum = multiply_add(sum, x, 0x1.d0e8b56ffd921p-5);
    sum = multiply_add(sum, x, -0x1.fcca1a8fd47ddp-5);
    sum = multiply_add(sum, x, 0x1.11cefdd9d1eaep-4);
    sum = multiply_add(sum, x, -0x1.24c5d4493b936p-4);
    sum = multiply_add(sum, x, 0x1.3b0a7596ec1c6p-4);
    sum = multiply_add(sum, x, -0x1.555225368afb9p-4);
    sum = multiply_add(sum, x, 0x1.745d57b4ef397p-4);
    sum = multiply_add(sum, x, -0x1.9999b57b4c76bp-4);
    sum = multiply_add(sum, x, 0x1.c71c70d9946fcp-4);
    sum = multiply_add(sum, x, -0x1.ffffff7ba232fp-4);
    sum = multiply_add(sum, x, 0x1.249249255a27fp-3);
    sum = multiply_add(sum, x, -0x1.55555555ecb9ep-3);
    sum = multiply_add(sum, x, 0x1.9999999999261p-3);
    sum = multiply_add(sum, x, -0x1.ffffffffff89p-3);
    sum = multiply_add(sum, x, 0x1.5555555555556p-2);
    return multiply_add(sum, x, -0x1p-1);
}

/* (2 atanh(s) - 2 s - 2/3 s^3) / s^5 at x = s^2, within 2^-55. */
static inline double atanh_polynomial(double x) {
    double sum = 0x1.dacaf3d4b9093p-4;
    sum = multiply_add(sum, x, 0x1.e015e35260364p-4);
    sum = multiply_add(sum, x, 0x1.111561d10ca08p-3);
    sum = multiply_add(sum, x, 0x1.3b13a97ece9a4p-3);
    sum = multiply_add(sum, x, 0x1.745d173d9558p-3);
    sum = multiply_add(sum, x, 0x1.c71c71c74bbddp-3);
    sum = multiply_add(sum, x, 0x1.24924924923p-2);
    return multiply_add(sum, x, 0x1.999999999999ap-2);
}

/* The cube root of x + 1.5, within 2^-36. */
static inline double cbrt_polynomial(double x) {
    double sum = 0x1.8a5f862ec24bp-13;
    sum = multiply_add(sum, x, -0x1.3f4e1be4f8c31p-12);
    sum = multiply_add(sum, x, 0x1.91566d1ee5bb3p-12);
    sum = multiply_add(sum, x, -0x1.677a012afb0bcp-11);
    sum = multiply_add(sum, x, 0x1.4e8f3e91b7211p-10);
    sum = multiply_add(sum, x, -0x1.358e874596049p-9);
    sum = multiply_add(sum, x, 0x1.2a1e9e655a9a5p-8);
    sum = multiply_add(sum, x, -0x1.30e83edef4913p-7);
    sum = multiply_add(sum, x, 0x1.5706eff6b1258p-6);
    sum = multiply_add(sum, x, -0x1.cf161e9c75041p-5);
    sum = multiply_add(sum, x, 0x1.047c701656c77p-2);
    return multiply_add(sum, x, 0x1.250bfe1b1686fp0);
}

/* (sin(r) - r) / r^3 at x = r^2, within 2^-56. */
static inline double sin_polynomial(double x) {
    double sum = -0x1.8e1ea75f8204fp-41;
    sum = multiply_add(sum, x, 0x1.60e720e47e027p-33);
    sum = multiply_add(sum, x, -0x1.ae63f9a0ecc7fp-26);
    sum = multiply_add(sum, x, 0x1.71de3a111c5ccp-19);
    sum = multiply_add(sum, x, -0x1.a01a019fe8f1fp-13);
    sum = multiply_add(sum, x, 0x1.111111111101fp-7);
    return multiply_add(sum, x, -0x1.5555555555555p-3);
}

/* (cos(r) - 1 + r^2 / 2) / r^4 at x = r^2, within 2^-58. */
static inline double cos_polynomial(double x) {
    double sum = -0x1.9070812d2a62dp-37;
    sum = multiply_add(sum, x, 0x1.1eeb53c6eb1adp-29);
    sum = multiply_add(sum, x, -0x1.27e4f9ff3296dp-22);
    sum = multiply_add(sum, x, 0x1.a01a019f359cep-16);
    sum = multiply_add(sum, x, -0x1.6c16c16c168c1p-10);
    return multiply_add(sum, x, 0x1.5555555555555p-5);
}

/* (atan(t) - t) / t^3 at x = t^2, within 2^-55. */
static inline double atan_polynomial(double x) {
    double sum = -0x1.2a079db762ac6p-7;
    sum = multiply_add(sum, x, 0x1.9691b3c1afeffp-6);
    sum = multiply_add(sum, x, -0x1.36be852924d99p-5);
    sum = multiply_add(sum, x, 0x1.7aaefbdd2f8b4p-5);
    sum = multiply_add(sum, x, -0x1.ad2755aaf534ep-5);
    sum = multiply_add(sum, x, 0x1.e1a291f55553bp-5);
    sum = multiply_add(sum, x, -0x1.110e57ad4d03cp-4);
    sum = multiply_add(sum, x, 0x1.3b13883fe1e8cp-4);
    sum = multiply_add(sum, x, -0x1.745d15b0b9317p-4);
    sum = multiply_add(sum, x, 0x1.c71c71bd78d1p-4);
    sum = multiply_add(sum, x, -0x1.24924924820dbp-3);
    sum = multiply_add(sum, x, 0x1.999999999980ep-3);
    return multiply_add(sum, x, -0x1.5555555555555p-2);
}

/* (asin(t) - t) / t^3 at x = t^2, within 2^-55. */
static inline double asin_polynomial(double x) {
    double sum = 0x1.dc181d63e5323p-6;
    sum = multiply_add(sum, x, -0x1.f58c57c0bb66bp-7);
    sum = multiply_add(sum, x, 0x1.220541f36f9ap-6);
    sum = multiply_add(sum, x, 0x1.5e2915e074c7dp-8);
    sum = multiply_add(sum, x, 0x1.532a9148f185fp-7);
    sum = multiply_add(sum, x, 0x1.78010220135eap-7);
    sum = multiply_add(sum, x, 0x1.c9d30ac3ce59bp-7);
    sum = multiply_add(sum, x, 0x1.1c4d112ced722p-6);
    sum = multiply_add(sum, x, 0x1.6e8bb37521acap-6);
    sum = multiply_add(sum, x, 0x1.f1c71c11deeap-6);
    sum = multiply_add(sum, x, 0x1.6db6db6e48603p-5);
    sum = multiply_add(sum, x, 0x1.3333333332da2p-4);
    return multiply_add(sum, x, 0x1.5555555555556p-3);
}

/* erf(t) / t - 1 at x = t^2, within 2^-56. */
static inline double erf_polynomial(double x) {
    double sum = 0x1.2978304266ff7p-34;
    sum = multiply_add(sum, x, -0x1.46794feb16f44p-30);
    sum = multiply_add(sum, x, 0x1.fc78cbccf6129p-27);
    sum = multiply_add(sum, x, -0x1.5f9828c55da45p-23);
    sum = multiply_add(sum, x, 0x1.b9ee95850f6f5p-20);
    sum = multiply_add(sum, x, -0x1.f4d333884b5cap-17);
    sum = multiply_add(sum, x, 0x1.f9a335388d2f5p-14);
    sum = multiply_add(sum, x, -0x1.c02db49b09506p-11);
    sum = multiply_add(sum, x, 0x1.565bcd12991cp-8);
    sum = multiply_add(sum, x, -0x1.b82ce312abf08p-6);
    sum = multiply_add(sum, x, 0x1.ce2f21a04362dp-4);
    sum = multiply_add(sum, x, -0x1.812746b0379fdp-2);
    return multiply_add(sum, x, 0x1.06eba8214db69p-3);
}

/* erfc(t) e^(t^2) (t + 1/2) at x = (t - 3) / (t + 3), within 2^-55. */
static inline double erfc_polynomial(double x) {
    double sum = -0x1.c913a7965b635p-30;
    sum = multiply_add(sum, x, -0x1.6713a2924a714p-28);
    sum = multiply_add(sum, x, 0x1.034d83d4755bfp-26);
    sum = multiply_add(sum, x, 0x1.a67ba16c394d2p-25);
    sum = multiply_add(sum, x, -0x1.11ca5c902602fp-24);
    sum = multiply_add(sum, x, -0x1.49d53baa4054ap-22);
    sum = multiply_add(sum, x, 0x1.73d43227dda72p-23);
    sum = multiply_add(sum, x, 0x1.d1f290d2c094bp-20);
    sum = multiply_add(sum, x, -0x1.85f52be6eba84p-22);
    sum = multiply_add(sum, x, -0x1.513aa6c37c76cp-17);
    sum = multiply_add(sum, x, 0x1.4c0a67d02cf5ap-19);
    sum = multiply_add(sum, x, 0x1.065a34684fedfp-14);
    sum = multiply_add(sum, x, -0x1.b91212bce9261p-15);
    sum = multiply_add(sum, x, -0x1.98db510e694c8p-12);
    sum = multiply_add(sum, x, 0x1.ef1bdc5c5f2e8p-11);
    sum = multiply_add(sum, x, 0x1.4b884e44801e4p-10);
    sum = multiply_add(sum, x, -0x1.8574c40a713ebp-7);
    sum = multiply_add(sum, x, 0x1.17ca2877f0b24p-5);
    sum = multiply_add(sum, x, -0x1.e88b803a4dbaep-5);
    sum = multiply_add(sum, x, 0x1.098366a5b46d8p-4);
    sum = multiply_add(sum, x, -0x1.85a15c58aa25p-6);
    sum = multiply_add(sum, x, -0x1.15c084bb9e8f3p-4);
    return multiply_add(sum, x, 0x1.40c522d7e4987p-1);
}

/* t (lgamma(t) - (t - 1/2) log(t) + t - log(2 pi) / 2) at x = 1 / t^2, within 2^-57. */
static inline double stirling_polynomial(double x) {
    double sum = 0x1.46762fb37d704p-8;
    sum = multiply_add(sum, x, -0x1.ee6cb5ec0c579p-10);
    sum = multiply_add(sum, x, 0x1.b920e2f8fce17p-11);
    sum = multiply_add(sum, x, -0x1.3813320a9dc41p-11);
    sum = multiply_add(sum, x, 0x1.a01a015dd60e4p-11);
    sum = multiply_add(sum, x, -0x1.6c16c16c10997p-9);
    return multiply_add(sum, x, 0x1.5555555555555p-4);
}

/* lgamma(1 + x) / x, within 2^-56. */
static inline double lgamma_near_one_polynomial(double x) {
    double sum = 0x1.2eca2a2be0b62p-4;
    sum = multiply_add(sum, x, -0x1.37988adbe7855p-4);
    sum = multiply_add(sum, x, 0x1.eb3fa419cbd95p-5);
    sum = multiply_add(sum, x, -0x1.086678040f667p-4);
    sum = multiply_add(sum, x, 0x1.255a69bc0bfe9p-4);
    sum = multiply_add(sum, x, -0x1.3bace25e9f46dp-4);
    sum = multiply_add(sum, x, 0x1.55625c05e4f69p-4);
    sum = multiply_add(sum, x, -0x1.7486df09a2e95p-4);
    sum = multiply_add(sum, x, 0x1.9a021c28f67bap-4);
    sum = multiply_add(sum, x, -0x1.c8068e00acfadp-4);
    sum = multiply_add(sum, x, 0x1.010b3640c37bdp-3);
    sum = multiply_add(sum, x, -0x1.2703a1af255bfp-3);
    sum = multiply_add(sum, x, 0x1.5b40cb10f53f1p-3);
    sum = multiply_add(sum, x, -0x1.a8b9c17aec317p-3);
    sum = multiply_add(sum, x, 0x1.151322ac7d175p-2);
    sum = multiply_add(sum, x, -0x1.9a4d55beab197p-2);
    sum = multiply_add(sum, x, 0x1.a51a6625307d4p-1);
    return multiply_add(sum, x, -0x1.2788cfc6fb619p-1);
}

/* lgamma(2 + x) / x, within 2^-57. */
static inline double lgamma_near_two_polynomial(double x) {
    double sum = 0x1.334700610752ap-18;
    sum = multiply_add(sum, x, -0x1.4cdce2ca09be7p-17);
    sum = multiply_add(sum, x, 0x1.57c9df42398eap-16);
    sum = multiply_add(sum, x, -0x1.787f88485ea7bp-15);
    sum = multiply_add(sum, x, 0x1.a1283ef68cfabp-14);
    sum = multiply_add(sum, x, -0x1.d3fe651498ba6p-13);
    sum = multiply_add(sum, x, 0x1.0b36af65a7014p-11);
    sum = multiply_add(sum, x, -0x1.38ac5b5021f64p-10);
    sum = multiply_add(sum, x, 0x1.7add6ead5bd34p-9);
    sum = multiply_add(sum, x, -0x1.e404fc223da35p-8);
    sum = multiply_add(sum, x, 0x1.51322ac7d8833p-6);
    sum = multiply_add(sum, x, -0x1.13e001a557518p-4);
    sum = multiply_add(sum, x, 0x1.4a34cc4a60fa6p-2);
    return multiply_add(sum, x, 0x1.b0ee6072093cep-2);
}
