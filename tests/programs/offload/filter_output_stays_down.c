// A filter fills its output without a gap, so only its input goes up.
// parallel: keep_odd 100000
// up: 400000
#include <kiln.h>
#include <stdio.h>

enum { N = 100000 };

KILN_COMPUTE static int keep_odd(int n, const int *x, int *out) {
    int count = 2;
    for (int i = 0; i < n; i++)
        if (x[i] & 1)
            out[count++] = x[i];
    return count;
}

int main(void) {
    static int x[N], out[N];
    for (int i = 0; i < N; i++)
        x[i] = i * 7 / 3, out[i] = -i;
    long digest = keep_odd(N, x, out);
    for (int i = 0; i < N; i++)
        digest += (long)out[i] * (i % 97);
    printf("%ld\n", digest);
}
