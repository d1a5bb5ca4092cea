// Mistakes that stop the translation.
#include <kiln.h>

KILN_GLSL("return 2 * *p;") static int twice(const int *p) { return 2 * *p; }

KILN_COMPUTE int total(int n, int *x) {
    int sum = 0;
    KILN_PARALLEL
    sum = n;
    for (int i = 0; i < n; i++)
        sum += twice(x + i);
    return sum;
}

int launch(int n, int *x) { return KILN_LAUNCH(total(total(n, x), x)); }
