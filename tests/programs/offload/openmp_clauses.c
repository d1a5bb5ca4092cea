// OpenMP loops as found in existing programs; their scattered writes are parallel only because they say so.
// parallel: with_clauses 30011
// parallel: collapsed 30000
// parallel: in_a_region 30011
#include <kiln.h>
#include <stdio.h>

KILN_COMPUTE long long with_clauses(int n, const int *to, const int *x, int out[n], int *highest) {
    int i, value, top = -1, bias = x[0] + 5;
    long long sum = 100;
#pragma omp parallel for private(value) firstprivate(bias) shared(out) reduction(+ : sum) reduction(max : top)         \
    schedule(static)
    for (i = 0; i < n; i++) {
        value = x[i] * 3 + bias;
        out[to[i]] = value;
        sum += value;
        if (value > top)
            top = value;
    }
    *highest = top;
    return sum;
}

KILN_COMPUTE void collapsed(int rows, int cols, const int *to, int n, int out[n]) {
#pragma omp parallel for collapse(2)
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++)
            out[to[r * cols + c]] ^= r * 1000 + c;
}

KILN_COMPUTE int in_a_region(int n, const int *to, int *x, int out[n]) {
    int odd = 0;
#pragma omp parallel
    {
        int value;
#pragma omp for
        for (int i = 0; i < n; i++) {
            value = x[i] + i;
            out[to[i]] = out[to[i]] / 2 + value;
        }
#pragma omp for reduction(+ : odd) nowait
        for (int i = 0; i < n / 2; i++) {
            x[i] = out[i] - out[n - 1 - i];
            odd += x[i] & 1;
        }
    }
    return odd;
}

static unsigned hash(int n, const int *x) {
    unsigned h = 0;
    for (int i = 0; i < n; i++)
        h = h * 31 + x[i];
    return h;
}

int main(void) {
    enum { N = 30011 }; /* a prime, so that `to` is a permutation */
    static int to[N], x[N], out[N];
    for (int i = 0; i < N; i++) {
        to[i] = (i * 7919 + 13) % N;
        x[i] = i * 4001 % 100003;
    }
    int highest;
    long long sum = with_clauses(N, to, x, out, &highest);
    printf("%lld %d %u\n", sum, highest, hash(N, out));
    collapsed(150, 200, to, N, out);
    printf("%u\n", hash(N, out));
    int odd = in_a_region(N, to, x, out);
    printf("%d %u %u\n", odd, hash(N, out), hash(N, x));
}
