// A small matrix of accumulators is several reductions.
// parallel: moments 30000
// parallel: local_moments 30000
#include <kiln.h>
#include <stdio.h>

enum { N = 30000 };

KILN_COMPUTE static void moments(int n, const int *x, long sums[3][3]) {
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 3; k++)
            for (int l = 0; l < 3; l++)
                sums[k][l] += x[3 * i + k] * x[3 * i + l];
}

KILN_COMPUTE static int local_moments(int n, const int *x) {
    int sums[2][2] = {{0}}, k = 0, l = 0;
    for (int i = 0; i < n; i++)
        for (k = 0; k < 2; k++)
            for (l = 0; l < 2; l++)
                sums[k][l] += x[2 * i + k] * (x[2 * i + l] + l);
    return sums[0][1] + 3 * sums[1][0] + k + l;
}

int main(void) {
    static int x[3 * N];
    long sums[3][3] = {{1, 2, 3}};
    for (int i = 0; i < 3 * N; i++)
        x[i] = i * 7 % 23 - 9;
    moments(N, x, sums);
    for (int i = 0; i < 9; i++)
        printf("%ld ", sums[i / 3][i % 3]);
    printf("%d\n", local_moments(N, x));
}
