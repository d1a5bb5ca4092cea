// After fesetround, loops run as written.
// serial: downwards
// parallel: whole_numbers 5000
#include <fenv.h>
#include <kiln.h>
#include <stdio.h>

KILN_COMPUTE void downwards(int n, const int *x, float *y) {
    for (int i = 0; i < n; i++)
        y[i] = (float)x[i];
}

KILN_COMPUTE void whole_numbers(int n, int *x) {
    for (int i = 0; i < n; i++)
        x[i] = (1 << 25) + i;
}

int main(void) {
    enum { N = 5000 };
    static int x[N];
    static float y[N];
    whole_numbers(N, x);
    fesetround(FE_DOWNWARD);
    downwards(N, x, y);
    fesetround(FE_TONEAREST);
    int above = 0;
    for (int i = 0; i < N; i++)
        above += (int)y[i] > x[i];
    printf("%d rounded up\n", above);
}
