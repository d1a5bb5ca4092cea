/* One lane of each SSE and AVX instruction on integers. The caller cuts the result down to the lane's width. */

static inline int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }

int kiln_op_x86_average(int a, int b, int mask) { return ((a & mask) + (b & mask) + 1) >> 1; }
int kiln_op_x86_multiply_high(int a, int b) { return a * b >> 16; }
unsigned kiln_op_x86_multiply_high_unsigned(unsigned a, unsigned b) { return (a & 0xffff) * (b & 0xffff) >> 16; }
int kiln_op_x86_multiply_rounded(int a, int b) { return (a * b + 0x4000) >> 15; }
long kiln_op_x86_multiply_low_halves(long a, long b) { return (long)(int)a * (int)b; }
unsigned long kiln_op_x86_multiply_low_halves_unsigned(unsigned a, unsigned b) { return (unsigned long)a * b; }
unsigned kiln_op_x86_with_sign(unsigned a, int b) { return b < 0 ? 0 - a : b ? a : 0; }
unsigned kiln_op_x86_add_wrapping(unsigned a, unsigned b, int adds) { return adds ? a + b : a - b; }
int kiln_op_x86_add_saturating(int a, int b, int adds) { return clamp(adds ? a + b : a - b, -0x8000, 0x7fff); }
int kiln_op_x86_saturate(int x, int most) { return clamp(x, -most - 1, most); }
int kiln_op_x86_saturate_unsigned(int x, int most) { return clamp(x, 0, most); }

unsigned kiln_op_x86_multiply_add_shorts(int a, int b) {
    return (unsigned)((short)a * (short)b) + (unsigned)((a >> 16) * (b >> 16));
}

int kiln_op_x86_multiply_add_bytes(int a, int b) {
    return clamp((a & 0xff) * (signed char)b + (a >> 8 & 0xff) * (b >> 8), -0x8000, 0x7fff);
}

int kiln_op_x86_sum_of_distances(unsigned long a, unsigned long b) {
    int sum = 0;
    for (int bit = 0; bit < 64; bit += 8)
        sum += __builtin_abs((int)(a >> bit & 0xff) - (int)(b >> bit & 0xff));
    return sum;
}

/* A count of the width or more shifts everything out. */
unsigned kiln_op_x86_shift_left_i16(unsigned x, unsigned long count) { return count < 16 ? x << count : 0; }
unsigned kiln_op_x86_shift_left_i32(unsigned x, unsigned long count) { return count < 32 ? x << count : 0; }
unsigned long kiln_op_x86_shift_left_i64(unsigned long x, unsigned long count) { return count < 64 ? x << count : 0; }
unsigned kiln_op_x86_shift_right_i16(unsigned x, unsigned long count) { return count < 16 ? (x & 0xffff) >> count : 0; }
unsigned kiln_op_x86_shift_right_i32(unsigned x, unsigned long count) { return count < 32 ? x >> count : 0; }
unsigned long kiln_op_x86_shift_right_i64(unsigned long x, unsigned long count) { return count < 64 ? x >> count : 0; }
int kiln_op_x86_shift_signed(int x, unsigned long count) { return x >> (count < 32 ? count : 31); }
