/* Absolute values and the builtins on bits. The 64-bit forms work on halves, which is all that GLSL counts. */
#include "kiln/marks.h"

typedef unsigned long long wide;

KILN_GLSL("return bitCount(x);")
static inline int count_ones(unsigned x) {
    x -= x >> 1 & 0x55555555u;
    x = (x & 0x33333333u) + (x >> 2 & 0x33333333u);
    return (int)(((x + (x >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24);
}

/* Both give the width for zero. */
KILN_GLSL("return 31 - findMSB(x);")
static inline int leading_zeros(unsigned x) {
    x |= x >> 1;
    x |= x >> 2;
    x |= x >> 4;
    x |= x >> 8;
    return count_ones(~(x | x >> 16));
}

static inline int trailing_zeros(unsigned x) { return count_ones(~x & (x - 1)); }

static inline unsigned upper(wide x) { return (unsigned)(x >> 32); }
static inline int wide_count_ones(wide x) { return count_ones(upper(x)) + count_ones((unsigned)x); }
static inline int wide_trailing_zeros(wide x) { return wide_count_ones(~x & (x - 1)); }
static inline int wide_leading_zeros(wide x) {
    return upper(x) ? leading_zeros(upper(x)) : 32 + leading_zeros((unsigned)x);
}
static inline long long wide_magnitude(long long x) { return (long long)(x < 0 ? 0 - (wide)x : (wide)x); }
static inline unsigned swap_bytes(unsigned x) { return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; }

int kiln_dev_abs(int x) { return (int)(x < 0 ? 0 - (unsigned)x : (unsigned)x); }
long kiln_dev_labs(long x) { return wide_magnitude(x); }
long long kiln_dev_llabs(long long x) { return wide_magnitude(x); }
long kiln_lib_imaxabs(long x) { return wide_magnitude(x); }

int kiln_dev_popcount(unsigned x) { return count_ones(x); }
int kiln_dev_popcountl(unsigned long x) { return wide_count_ones(x); }
int kiln_dev_popcountll(unsigned long long x) { return wide_count_ones(x); }

int kiln_dev_parity(unsigned x) { return count_ones(x) & 1; }
int kiln_dev_parityl(unsigned long x) { return wide_count_ones(x) & 1; }
int kiln_dev_parityll(unsigned long long x) { return wide_count_ones(x) & 1; }

int kiln_dev_clz(unsigned x) { return leading_zeros(x); }
int kiln_dev_clzl(unsigned long x) { return wide_leading_zeros(x); }
int kiln_dev_clzll(unsigned long long x) { return wide_leading_zeros(x); }

int kiln_dev_ctz(unsigned x) { return trailing_zeros(x); }
int kiln_dev_ctzl(unsigned long x) { return wide_trailing_zeros(x); }
int kiln_dev_ctzll(unsigned long long x) { return wide_trailing_zeros(x); }

int kiln_dev_ffs(int x) { return x ? trailing_zeros((unsigned)x) + 1 : 0; }
int kiln_dev_ffsl(long x) { return x ? wide_trailing_zeros((wide)x) + 1 : 0; }
int kiln_dev_ffsll(long long x) { return x ? wide_trailing_zeros((wide)x) + 1 : 0; }

int kiln_dev_clrsb(int x) { return leading_zeros((unsigned)(x ^ x >> 31)) - 1; }
int kiln_dev_clrsbl(long x) { return wide_leading_zeros((wide)(x ^ x >> 63)) - 1; }
int kiln_dev_clrsbll(long long x) { return wide_leading_zeros((wide)(x ^ x >> 63)) - 1; }

unsigned short kiln_dev_bswap16(unsigned short x) { return (unsigned short)(x << 8 | x >> 8); }
unsigned kiln_dev_bswap32(unsigned x) { return swap_bytes(x); }
unsigned long kiln_dev_bswap64(unsigned long x) { return (wide)swap_bytes((unsigned)x) << 32 | swap_bytes(upper(x)); }

/* Only clang has these. Portable headers ask __has_builtin, and libclang says yes whatever the compiler is. */
static inline unsigned rotated(unsigned x, unsigned count, unsigned width) {
    return x << (count & (width - 1)) | x >> (-count & (width - 1));
}
static inline wide wide_rotated(wide x, wide count) { return x << (count & 63) | x >> (-count & 63); }

unsigned char kiln_lib_rotateleft8(unsigned char x, unsigned n) { return (unsigned char)rotated(x, n, 8); }
unsigned char kiln_lib_rotateright8(unsigned char x, unsigned n) { return (unsigned char)rotated(x, -n, 8); }
unsigned short kiln_lib_rotateleft16(unsigned short x, unsigned n) { return (unsigned short)rotated(x, n, 16); }
unsigned short kiln_lib_rotateright16(unsigned short x, unsigned n) { return (unsigned short)rotated(x, -n, 16); }
unsigned kiln_lib_rotateleft32(unsigned x, unsigned n) { return rotated(x, n, 32); }
unsigned kiln_lib_rotateright32(unsigned x, unsigned n) { return rotated(x, -n, 32); }
unsigned long kiln_lib_rotateleft64(unsigned long x, unsigned long n) { return wide_rotated(x, n); }
unsigned long kiln_lib_rotateright64(unsigned long x, unsigned long n) { return wide_rotated(x, -n); }

static inline unsigned reversed(unsigned x) {
    x = (x & 0x55555555u) << 1 | (x >> 1 & 0x55555555u);
    x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);
    return swap_bytes((x & 0x0f0f0f0fu) << 4 | (x >> 4 & 0x0f0f0f0fu));
}

unsigned char kiln_lib_bitreverse8(unsigned char x) { return (unsigned char)(reversed(x) >> 24); }
unsigned short kiln_lib_bitreverse16(unsigned short x) { return (unsigned short)(reversed(x) >> 16); }
unsigned kiln_lib_bitreverse32(unsigned x) { return reversed(x); }
unsigned long kiln_lib_bitreverse64(unsigned long x) { return (wide)reversed((unsigned)x) << 32 | reversed(upper(x)); }
