// Rows depend on each other and columns do not.
// parallel: mix 70
#include <kiln.h>
#include <stdio.h>

enum { M = 50, N = 70 };

KILN_COMPUTE static void mix(int m, int n, double b[m][n]) {
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            for (int k = i + 1; k < m; k++)
                b[i][j] += b[k][j];
}

int main(void) {
    static double b[M][N];
    for (int i = 0; i < M * N; i++)
        b[i / N][i % N] = i % 11;
    mix(M, N, b);
    printf("%g %g\n", b[0][0], b[M / 2][N - 1]);
}
