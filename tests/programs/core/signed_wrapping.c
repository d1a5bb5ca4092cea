// With -fwrapv a signed phase may go round, and then reads the lower half of its table too.
// flags: -fwrapv
// parallel: steady_phase 16384
// parallel: modulated_phase 16384
// parallel: scrambled 16384
#include "parts/arrays.h"

#include <kiln.h>

KILN_COMPUTE void steady_phase(int n, int step, const int *b, int *c) {
    for (int i = 0, phase = 0; i < n; i++, phase += step)
        c[i] = b[(phase >> 18) + LENGTH / 2];
}

KILN_COMPUTE void modulated_phase(int n, const int *a, const int *b, int *c) {
    int phase = 0;
    for (int i = 0; i < n; i++) {
        phase += a[i] & 0xffffff;
        c[i] = b[(phase >> 18) + LENGTH / 2];
    }
}

KILN_COMPUTE void scrambled(int n, int factor, const int *b, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = b[i * factor % (LENGTH / 2) + LENGTH / 2];
}

int main(void) {
    for (Arrays d = {.stay_apart = 1}; next_shape(&d);) {
        RUN(d, steady_phase(d.n, 0x777777, d.b, d.c));
        RUN(d, modulated_phase(d.n, d.a, d.b, d.c));
        RUN(d, scrambled(d.n, 0x777777, d.b, d.c));
    }
}
