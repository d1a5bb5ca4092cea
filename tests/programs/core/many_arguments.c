// Forty scalars of mixed size and a struct by value: more than fits in 128 bytes of push constants.
// parallel: weigh 1000
#include <kiln.h>
#include <stdio.h>

enum { N = 1000 };
typedef struct {
    int offset;
    double gain;
    float taps[3];
} Settings;

/* Every argument enters the result with a weight of its own, so a misplaced one shows. */
KILN_COMPUTE void weigh(int n, const double *x, double *y, int a0, double b0, float c0, int d0, float e0, int a1,
                        double b1, float c1, int d1, float e1, int a2, double b2, float c2, int d2, float e2, int a3,
                        double b3, float c3, int d3, float e3, Settings settings, int a4, double b4, float c4, int d4,
                        float e4, int a5, double b5, float c5, int d5, float e5, int a6, double b6, float c6, int d6,
                        float e6, int a7, double b7, float c7, int d7, float e7) {
    for (int i = 0; i < n; i++) {
        double t = x[i], sum = settings.offset + settings.gain * t;
        sum = 3 * sum + settings.taps[0] * t + settings.taps[1] * (t + 1) + settings.taps[2] * (t + 2);
        sum = 3 * sum + a0 * t + b0 * (t + 1) + c0 * (t + 2) + d0 * (t + 3) + e0 * (t + 4);
        sum = 3 * sum + a1 * t + b1 * (t + 1) + c1 * (t + 2) + d1 * (t + 3) + e1 * (t + 4);
        sum = 3 * sum + a2 * t + b2 * (t + 1) + c2 * (t + 2) + d2 * (t + 3) + e2 * (t + 4);
        sum = 3 * sum + a3 * t + b3 * (t + 1) + c3 * (t + 2) + d3 * (t + 3) + e3 * (t + 4);
        sum = 3 * sum + a4 * t + b4 * (t + 1) + c4 * (t + 2) + d4 * (t + 3) + e4 * (t + 4);
        sum = 3 * sum + a5 * t + b5 * (t + 1) + c5 * (t + 2) + d5 * (t + 3) + e5 * (t + 4);
        sum = 3 * sum + a6 * t + b6 * (t + 1) + c6 * (t + 2) + d6 * (t + 3) + e6 * (t + 4);
        y[i] = 3 * sum + a7 * t + b7 * (t + 1) + c7 * (t + 2) + d7 * (t + 3) + e7 * (t + 4);
    }
}

int main(void) {
    static double x[N], y[N];
    for (int i = 0; i < N; i++)
        x[i] = i % 97 - 30;
    for (int k = 0; k < 2; k++) {
        Settings settings = {-17 + k, 20000001.5, {0.5f, -4, 9 + k}};
        weigh(N, x, y, 1 + k, 2.5, 3.5f, -4, 5, 6, 7.5 + k, 8.5f, -9, 10, 11, 12.5, 13.5f + k, -14, 15, 16, 17.5, 18.5f,
              -19 + k, 20, settings, 21, 22.5, 23.5f, -24, 25 + k, 26 + k, 27.5, 28.5f, -29, 30, 31, 40000032.5 + k,
              33.5f, -34, 35, 36, 37.5, 38.5f, -39, 40 + k);
        unsigned long long hash = 0;
        for (int i = 0; i < N; i++)
            hash = hash * 31 + (unsigned long long)(long long)(2 * y[i]);
        printf("%llu %lld\n", hash, (long long)(2 * y[N - 1]));
    }
}
