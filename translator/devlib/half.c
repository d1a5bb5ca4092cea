/* _Float16, held as its 16 bits. Integer arithmetic, because GLSL's packing need not round to even or keep subnormals.
 */
#include "f32.h"

KILN_GLSL("return unpackDouble2x32(x).y | uint(unpackDouble2x32(x).x != 0u);")
static inline unsigned upper_word_with_sticky_bit(double x) {
    unsigned long long u;
    __builtin_memcpy(&u, &x, sizeof u);
    return (unsigned)(u >> 32) | ((unsigned)u != 0);
}

/* From a sign, a biased exponent and `fraction_bits` of fraction in one word. */
static unsigned round_to_half(unsigned bits, int fraction_bits, int bias) {
    unsigned sign = bits >> 16 & 0x8000, size = bits & 0x7fffffff, hidden = 1u << fraction_bits;
    unsigned digits = (size & (hidden - 1)) | hidden;
    int biased = (int)(size >> fraction_bits) - bias + 15;
    int shift = fraction_bits - 10 + min_int(max_int(1 - biased, 0), 13);
    unsigned kept = (digits + (1u << (shift - 1)) - 1 + (digits >> shift & 1)) >> shift;
    if (size > (unsigned)(2 * bias + 1) << fraction_bits)
        return sign | 0x7e00 | (digits >> shift & 0x3ff);
    return sign | (biased > 30 ? 0x7c00 : ((unsigned)max_int(biased - 1, 0) << 10) + kept);
}

unsigned kiln_op_f32_to_half(float x) { return round_to_half(bits_of(x), 23, 127); }
unsigned kiln_op_f64_to_half(double x) { return round_to_half(upper_word_with_sticky_bit(x), 20, 1023); }

float kiln_op_half_to_f32(unsigned bits) {
    unsigned size = bits & 0x7fff;
    unsigned normal = (size << 13) + (size >= 0x7c00 ? 0x70000000u : 0x38000000u);
    return from_bits((bits & 0x8000) << 16 | (size < 0x400 ? bits_of((float)size * 0x1p-24f) : normal));
}
