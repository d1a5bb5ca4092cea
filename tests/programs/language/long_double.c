// In a grid kernel, long double gives the same bits as on the host, and is printed with all of them.
// parallel: compute 6
// warning: long double
#include <float.h>
#include <kiln.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct {
    char tag;
    long double x, y;
} Pair;

enum { COUNT = 6, RESULTS = 12 };

#define LITERAL(digits) digits##L
static const long double table[] = {LITERAL(0.1), -LDBL_TRUE_MIN, 3, 0.1};

static long double last_of(int count, ...) {
    va_list rest;
    va_start(rest, count);
    long double last = 0;
    while (count-- > 0)
        last = va_arg(rest, long double);
    va_end(rest);
    return last;
}

static void work(Pair p, long double factor, int i, long double *out) {
    int exponent = i;
    float narrow = (float)p.x;
    narrow -= factor;
    out[0] = p.x + p.y * factor;
    out[1] = -p.x / p.y;
    out[2] = last_of(2, p.y, table[i % 4]);
    out[3] = sqrtl(fabsl(p.x));
    out[4] = frexpl(floorl(p.y), &exponent);
    out[5] = (p.x < p.y) + 2 * (p.x >= 1) + 4 * (p.x != p.y) + 8 * !p.y + 16 * !!isinf(p.x) + 32 * exponent;
    out[6] = narrow;
    out[7] = (double)p.y;
    out[8] = ~0ul - (unsigned)i;
    out[9] = p.tag ? (long)p.x : LDBL_MAX;
    out[10] = (_Float16)p.y;
    out[11] = p.x++ ? p.x : HUGE_VALL;
}

static void say(const char *format, ...) {
    va_list rest;
    va_start(rest, format);
    vprintf(format, rest);
    va_end(rest);
}

KILN_KERNEL void compute(const Pair *pairs, long double factor, long double (*out)[RESULTS]) {
    KILN_EXTENT(pairs, COUNT);
    int i = kiln_global_id(0);
    long double scale = factor; /* here */
    work(pairs[i], scale, i, out[i]);
    if (i == 0) {
        printf("%.22Lf %d\n", out[0][0], i);
        printf(pairs[i].tag ? "%Lg %s\n" : "", table[1], "chosen");
        say("%*.20Le %s\n", 30, factor, "passed on");
    }
}

int main(void) {
    Pair pairs[COUNT] = {{1, 1.0L / 3, 7}, {1, -0x1.fffffffffffffffep62L, 1e-4000L}, {0, LDBL_MAX, LDBL_MAX},
                         {1, 0, -0.0},     {0, -INFINITY, 0x1.00200000000001p0L},    {1, LDBL_MIN, -2.5e-310L}};
    long double got[COUNT][RESULTS], wanted[RESULTS];
    KILN_LAUNCH(compute(pairs, 0.7L, got), .groups = {1}, .threads = {COUNT});
    int right = 0;
    for (int i = 0; i < COUNT; i++) {
        work(pairs[i], 0.7L, i, wanted);
        for (int k = 0; k < RESULTS; k++)
            right += isnan(wanted[k]) ? !!isnan(got[i][k])
                                      : got[i][k] == wanted[k] && !signbit(got[i][k]) == !signbit(wanted[k]);
    }
    printf("%d of %d results are the host's\n", right, COUNT * RESULTS);
}
