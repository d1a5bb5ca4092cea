// Lanes that part at branches, loops and breaks. Those that are off must not load, store or divide.
// parallel: escape 1003
// lanes: escape guarded breaks private_arrays narrow
#include "parts/fenced.h"
#include <kiln.h>

KILN_COMPUTE void escape(int n, int *counts) {
    for (int i = 0; i < n; i++) {
        float re = (float)i / 400 - 2, im = 0.3f, x = 0, y = 0;
        int count = 0;
        while (count < 200 && x * x + y * y <= 4) {
            float next = x * x - y * y + re;
            y = 2 * x * y + im;
            x = next;
            count++;
        }
        counts[i] = count;
    }
}

KILN_COMPUTE void guarded(int n, int zero, const int *a, const int *unused, int *out) {
    for (int i = 0; i < n; i++) {
        int value = a[i] * a[i] % 97 - 40;
        if (value)
            value = 100000 / value + 1000 % value;
        if (a[i] > 1000)
            out[i] = unused[0] / zero;
        else if (i + 3 < n && a[i + 3] > 0)
            out[i] = value * a[i + 3];
    }
}

KILN_COMPUTE void breaks(int n, const int *a, int *out) {
    for (int i = 0; i < n; i++) {
        int sum = 0, k = 0, last = -1;
        for (; k < 40; k++) {
            if (a[i] > k) {
                if ((sum ^ k) % 7 == 3)
                    break;
                sum += k * a[i];
                if (sum % 5 == 0)
                    continue;
                last = k;
            } else {
                for (int m = 0; m < 30; m++) {
                    sum -= m;
                    if (sum % 11 == 0)
                        break;
                }
                if (k == 35)
                    break;
            }
            sum++;
        }
        out[i] = sum * 10000 + k * 100 + last;
    }
}

KILN_COMPUTE void private_arrays(int n, const int *a, int *out) {
    for (int i = 0; i < n; i++) {
        int own[20];
        own[0] = a[i];
        for (int k = 1; k < 20; k++)
            own[k] = own[k - 1] * 3 % 101 + k;
        if (a[i] & 1)
            own[(unsigned)a[i] % 20] = -1;
        int sum = own[(unsigned)own[7] % 20];
        for (int k = 0; k < 20; k++)
            sum = sum * 7 % 1009 + own[k];
        out[i] = sum;
    }
}

KILN_COMPUTE void narrow(int n, const signed char *a, const unsigned short *b, unsigned char *out) {
    for (int i = 0; i < n; i++) {
        short mixed = (short)(a[i] * b[i] >> (i & 3));
        _Bool is_odd = mixed & 1;
        for (int k = 0; k < (b[i] & 15); k++)
            mixed = (short)(mixed * 3 + (signed char)(mixed / 5));
        if (is_odd != (a[i] < 0))
            out[i] = (unsigned char)(mixed + (int)((float)b[i] * 0.5f));
    }
}

KILN_COMPUTE void wide(int n, const double *x, long *out) {
    for (int i = 0; i < n; i++) {
        unsigned long bits = (unsigned long)out[i] + (unsigned long)i;
        double value = x[i];
        for (int k = 0; k < 50 && value < 1e6; k++) {
            bits ^= bits << 13 | bits >> 7;
            value = value < 0 ? 1 - value : value * 2 + 1;
        }
        out[i] = (long)(bits >> 8) + (int)value + (long)((float)bits / 4) / 8 + (long)((double)(long)bits / 8);
    }
}

KILN_COMPUTE void wrapping_seed(int rows, long *out) {
    int state = 1;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < 3; j++) {
            out[3 * i + j] = (long)state + (state < 0);
            state = (int)((unsigned)state + 0x1e3779b9u);
        }
}

static void run_all(int n) {
    ARRAY(int, a, n, -50, 50);
    ARRAY(int, out, n, 0, 9);
    ARRAY(signed char, bytes, n, -128, 127);
    ARRAY(unsigned short, shorts, n, 0, 65535);
    ARRAY(unsigned char, small, n, 0, 255);
    ARRAY(double, x, n, -99, 99);
    ARRAY(long, longs, n, -1000, 1000);
    RUN(escape(n, out), out);
    RUN(guarded(n, 0, a, NULL, out), out);
    RUN(breaks(n, a, out), out);
    RUN(private_arrays(n, a, out), out);
    RUN(narrow(n, bytes, shorts, small), small);
    RUN(wide(n, x, longs), longs);
    RUN(wrapping_seed(n / 3, longs), longs);
}

int main(void) {
    run_all(1003);
    run_all(5);
    fence_is_before = 1;
    run_all(77);
    return 0;
}
