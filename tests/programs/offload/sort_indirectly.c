// Sorts that a compute function makes in a condition, from a macro and through a helper, on data that a device holds.
// parallel: shuffle_and_sort 3000
#include <kiln.h>
#include <stdio.h>

enum { N = 3000 };

#define SORT_HALF(keys) kiln_sort(keys, N / 2)

static long median(long *keys) {
    kiln_sort(keys, N);
    return keys[N / 2];
}

KILN_COMPUTE static long shuffle_and_sort(long *x) {
    long local[N], total = 0;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < N; i++)
            local[i] = (x[i] + i) * 7919 % 10007;
        if (kiln_sort_by_key(local, x, N) != KILN_OK || local[0] > local[N - 1])
            return -1;
        for (int i = 0; i < N; i++)
            x[i] = x[i] * 31 % 1009 - local[i];
        SORT_HALF(x);
        total += x[1];
        for (int i = 0; i < N; i++)
            x[i] += i % 7 * 1000;
        total += median(x);
    }
    return total;
}

int main(void) {
    static long x[N];
    printf("%ld\n", shuffle_and_sort(x));
    for (int i = 0; i < N; i += 97)
        printf("%ld\n", x[i]);
}
