/* Nothing here needs libm, which programs need not link. */
#include "checks/scalars.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

uint64_t kiln_scalar_size(char letter) {
    return strchr("lLdp", letter) ? 8 : strchr("iIf", letter) ? 4 : strchr("sSh", letter) ? 2 : 1;
}

uint64_t kiln_layout_size(const char *layout) {
    uint64_t size = 0;
    for (; *layout; layout++)
        size += kiln_scalar_size(*layout);
    return size;
}

static double half_value(uint16_t bits) {
    unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? (1024 + fraction) * (double)(1u << exponent) * 0x1p-25 : fraction * 0x1p-24;
    if (exponent == 31)
        size = fraction ? __builtin_nan("") : __builtin_inf();
    return bits >> 15 ? -size : size;
}

double kiln_float_at(char letter, const char *bytes) {
    union {
        uint16_t h;
        float f;
        double d;
    } value = {.d = 0};
    memcpy(&value, bytes, kiln_scalar_size(letter));
    return letter == 'd' ? value.d : letter == 'f' ? (double)value.f : half_value(value.h);
}

double kiln_epsilon_of(char letter) { return letter == 'd' ? DBL_EPSILON : letter == 'f' ? 0x1p-23 : 0x1p-10; }
double kiln_least_normal(char letter) { return letter == 'd' ? DBL_MIN : letter == 'f' ? 0x1p-126 : 0x1p-14; }

void kiln_write_scalar(char text[SCALAR_TEXT], char letter, const char *bytes) {
    uint64_t bits = 0, size = kiln_scalar_size(letter), unused = 64 - 8 * size;
    memcpy(&bits, bytes, size);
    if (is_float_letter(letter))
        snprintf(text, SCALAR_TEXT, "%.*g", letter == 'd' ? 17 : 9, kiln_float_at(letter, bytes));
    else if (letter == 'p')
        snprintf(text, SCALAR_TEXT, "0x%" PRIx64, bits);
    else if (strchr("bsil", letter))
        snprintf(text, SCALAR_TEXT, "%" PRId64, (int64_t)(bits << unused) >> unused);
    else
        snprintf(text, SCALAR_TEXT, "%" PRIu64, bits);
}
