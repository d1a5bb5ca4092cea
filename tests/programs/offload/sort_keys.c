// Every key type, at lengths around a block's, against qsort. The bits of zeros and NaNs show that their order is kept.
// parallel: kiln_sort 5003
#include <kiln.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 5003 };

static unsigned long long state = 1;

static unsigned long long random_bits(void) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return state ^ state >> 29;
}

static double random_real(void) {
    static const double special[] = {0.0, -0.0, NAN, -NAN, INFINITY, -INFINITY, 1e-42, -1e-42, 1e-310, -1e-310};
    unsigned long long pick = random_bits() % 30;
    double mantissa = (double)(long long)random_bits();
    return pick < 10 ? special[pick] : ldexp(mantissa, (int)(random_bits() % 120) - 100);
}

#define DEFINE_CHECK(name, T)                                                                                          \
    static T name##_input[MOST];                                                                                       \
    static int name##_order(const void *left, const void *right) {                                                     \
        int i = *(const int *)left, j = *(const int *)right;                                                           \
        T a = name##_input[i], b = name##_input[j];                                                                    \
        int by_nan = !!isnan((double)a) - !!isnan((double)b), by_key = (a > b) - (a < b);                              \
        return by_nan ? by_nan : by_key ? by_key : i - j;                                                              \
    }                                                                                                                  \
    static int name##_misplaced(int count) {                                                                           \
        static T keys[MOST];                                                                                           \
        static int order[MOST];                                                                                        \
        for (int i = 0; i < MOST; i++)                                                                                 \
            keys[i] = name##_input[i], order[i] = i;                                                                   \
        qsort(order, (size_t)count, sizeof *order, name##_order);                                                      \
        int wrong = kiln_sort(keys, (size_t)count) != KILN_OK;                                                         \
        for (int i = 0; i < MOST; i++)                                                                                 \
            wrong += memcmp((const char *)&keys[i], (const char *)&name##_input[order[i]], sizeof *keys) != 0;         \
        return wrong;                                                                                                  \
    }

DEFINE_CHECK(i32, int)
DEFINE_CHECK(u32, unsigned)
DEFINE_CHECK(i64, long long)
DEFINE_CHECK(u64, unsigned long)
DEFINE_CHECK(f32, float)
DEFINE_CHECK(f64, double)

static int misplaced(int count) {
    return i32_misplaced(count) + u32_misplaced(count) + i64_misplaced(count) + u64_misplaced(count) +
           f32_misplaced(count) + f64_misplaced(count);
}

KILN_COMPUTE static void derive_integers(void) {
    for (int i = 0; i < MOST; i++)
        i32_input[i] = (int)u64_input[i], u32_input[i] = (unsigned)u64_input[i], i64_input[i] = (long long)u64_input[i];
}

/* A mask leaves digits that all keys share, and whose passes are skipped. */
static void fill(unsigned long long mask) {
    for (int i = 0; i < MOST; i++) {
        unsigned long long bits = random_bits() & mask;
        u64_input[i] = bits;
        f64_input[i] = mask == ~0ULL ? random_real() : (double)bits, f32_input[i] = (float)f64_input[i];
    }
    derive_integers();
}

int main(void) {
    static const int counts[] = {0, 1, 2, 1023, 1024, 1025, MOST};
    static const unsigned long long masks[] = {0, 0x300, 0xff00000080ff0001ULL};
    int wrong = 0;
    fill(~0ULL);
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        wrong += misplaced(counts[i]);
    for (size_t i = 0; i < sizeof masks / sizeof *masks; i++) {
        fill(masks[i]);
        wrong += misplaced(2000);
    }
    printf("%d misplaced\n", wrong);
    return wrong != 0;
}
