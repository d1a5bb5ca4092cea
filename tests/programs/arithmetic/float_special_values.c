// math.h gives C's results for negative operands, ties, signed zeros, infinities and NaN.
// parallel: evaluate 20
#include <kiln.h>
#include <math.h>
#include <stdio.h>

enum { N = 20, EXACT = 9, FUNCTIONS = 18 };

KILN_COMPUTE void evaluate(int n, const float pair[n][2], float result[n][FUNCTIONS]) {
    for (int i = 0; i < n; i++) {
        float x = pair[i][0], y = pair[i][1];
        result[i][0] = fmodf(x, y);
        result[i][1] = roundf(x);
        result[i][2] = rintf(x);
        result[i][3] = floorf(x);
        result[i][4] = ceilf(x);
        result[i][5] = truncf(x);
        result[i][6] = fminf(x, y);
        result[i][7] = fmaxf(x, y);
        result[i][8] = copysignf(x, y);
        result[i][9] = powf(x, y);
        result[i][10] = x / y;
        result[i][11] = sqrtf(x);
        result[i][12] = logf(x);
        result[i][13] = expf(x);
        result[i][14] = sinf(x);
        result[i][15] = tanhf(x);
        result[i][16] = atan2f(x, y);
        result[i][17] = hypotf(x, y);
    }
}

/* An exact result is joined to its name, so that it is compared as text. */
static void show(const char *name, float v, int exact) {
    if (isnan(v))
        printf(" %s=nan", name);
    else if (exact || isinf(v) || v == 0)
        printf(" %s=%.9g", name, v);
    else
        printf(" %s %e", name, v);
}

int main(void) {
    static const char *const name[FUNCTIONS] = {"fmod", "round", "rint",     "floor", "ceil",   "trunc",
                                                "fmin", "fmax",  "copysign", "pow",   "divide", "sqrt",
                                                "log",  "exp",   "sin",      "tanh",  "atan2",  "hypot"};
    float pair[N][2] = {
        {-7.5f, 2},       {7.5f, -2},     {-2, 3},        {-2, -2},  {-2, 0.5f},  {2.5f, 0},       {-2.5f, -0.0f},
        {0.49999997f, 1}, {8388609, 2},   {1e10f, 3},     {-200, 1}, {-0.0f, -3}, {0, -1},         {-0.4f, INFINITY},
        {-1, -INFINITY},  {INFINITY, -2}, {-INFINITY, 3}, {NAN, 0},  {1, NAN},    {INFINITY, NAN},
    };
    float result[N][FUNCTIONS];
    evaluate(N, pair, result);
    for (int i = 0; i < N; i++)
        for (int f = 0; f < FUNCTIONS; f++) {
            if (f % 3 == 0)
                printf("(%g,%g)", pair[i][0], pair[i][1]);
            show(name[f], result[i][f], f < EXACT);
            if (f % 3 == 2)
                printf("\n");
        }
}
