// Scalar reductions in their everyday spellings, from starting values that are not the identity.
// parallel: total 100003
// parallel: largest 100003
// parallel: first_smallest 100003
// parallel: parity 100003
// parallel: all_above 100003
// parallel: summarise 100003
// tolerance: 0
#include <kiln.h>
#include <stdio.h>

KILN_COMPUTE float total(int n, const float *x, float sum) {
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

KILN_COMPUTE float largest(int n, const float *x) {
    float best = x[0];
    for (int i = 0; i < n; i++)
        if (x[i] > best)
            best = x[i];
    return best;
}

KILN_COMPUTE int first_smallest(int n, const int *x) {
    int best = 1 << 30, where = -1;
    for (int i = 0; i < n; i++)
        if (x[i] < best) {
            best = x[i];
            where = i;
        }
    return where;
}

KILN_COMPUTE unsigned parity(int n, const int *x) {
    unsigned bits = 0x5a5a5a5a;
    for (int i = 0; i < n; i++)
        bits ^= (unsigned)x[i] * 2654435761u;
    return bits;
}

KILN_COMPUTE int all_above(int n, const int x[n], int limit) {
    int all = 1;
    for (int i = 0; i < n; i++)
        all = all && x[i] > limit;
    return all;
}

struct summary {
    long long squares;
    int odd, low;
    unsigned product;
};

KILN_COMPUTE struct summary summarise(int n, const int *x) {
    long long squares = 1;
    int odd = 0, low = 1 << 30;
    unsigned product = 3;
    for (int i = 0; i < n; i++) {
        squares = squares + (long long)x[i] * x[i];
        if (x[i] & 1)
            odd++;
        low = x[i] < low ? x[i] : low;
        product *= (unsigned)x[i] | 1;
    }
    return (struct summary){squares, odd, low, product};
}

int main(void) {
    enum { N = 100003 };
    static float f[N];
    static int x[N];
    for (int i = 0; i < N; i++) {
        f[i] = (float)(-2 - i % 61); /* every partial sum is exact */
        x[i] = 100 + i * 7919 % 999983;
    }
    f[N - 1] = -1;
    x[40961] = x[40962] = x[65536] = x[N - 1] = 17;
    printf("%.1f %.1f %.1f\n", total(N, f, 1000), total(0, f, 5), largest(N, f));
    printf("%d %d %u\n", first_smallest(N, x), first_smallest(0, x), parity(N, x));
    printf("%d %d\n", all_above(N, x, 16), all_above(N, x, 17));
    struct summary s = summarise(N, x);
    printf("%lld %d %d %u\n", s.squares, s.odd, s.low, s.product);
}
