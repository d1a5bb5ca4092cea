// Each of these loops keeps its order, and says why.
#include <kiln.h>

void log_value(int value);

KILN_COMPUTE void through_memory(int n, int *x) {
    for (int i = 1; i < n; i++) {
        int before = x[i - 1];
        x[i] = before * before;
    }
}

KILN_COMPUTE void through_a_variable(int n, unsigned seed, unsigned *x) {
    for (int i = 0; i < n; i++) {
        x[i] = seed;
        seed = seed * seed + 1;
    }
}

KILN_COMPUTE void by_index(int n, const int *to, int *x) {
    for (int i = 0; i < n; i++)
        x[to[i]] = i;
}

KILN_COMPUTE int leaves_early(int n, const int *x) {
    for (int i = 0; i < n; i++)
        if (x[i] < 0)
            return i;
    return -1;
}

KILN_COMPUTE void uncounted(char *text) {
    for (; *text; text++)
        *text = '*';
}

KILN_COMPUTE void unknown_call(int n, const int *x) {
    for (int i = 0; i < n; i++)
        log_value(x[i]);
}

KILN_COMPUTE void too_precise(int n, long double *x) {
    for (int i = 0; i < n; i++)
        x[i] *= 2;
}

KILN_COMPUTE int no_loop(int a) { return a + 1; }
