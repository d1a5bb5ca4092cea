// A reduction, a filter with its survey, and a histogram.
#include <kiln.h>

KILN_COMPUTE int total(int n, const int *x) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

KILN_COMPUTE int positives(int n, const int *x, int *out) {
    int count = 0;
    for (int i = 0; i < n; i++)
        if (x[i] > 0)
            out[count++] = x[i];
    return count;
}

KILN_COMPUTE void tally(int n, const unsigned char *bytes, unsigned bins[256]) {
    for (int i = 0; i < n; i++)
        bins[bytes[i]]++;
}
