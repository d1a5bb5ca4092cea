// Where a count moves on without a store, the elements passed over keep their values.
// parallel: stores_some 5000
// parallel: steps_by_two 5000
// parallel: counts_twice 5000
#include <kiln.h>
#include <stdio.h>

enum { N = 5000 };

KILN_COMPUTE static int stores_some(int n, const int *x, int *out) {
    int count = 0;
    for (int i = 0; i < n; i++)
        if (x[i] & 1) {
            if (x[i] & 2)
                out[count] = x[i];
            count++;
        }
    return count;
}

KILN_COMPUTE static int steps_by_two(int n, const int *x, int *out) {
    int count = 0;
    for (int i = 0; i < n; i++)
        if (x[i] & 1) {
            out[count] = x[i];
            count += 2;
        }
    return count;
}

KILN_COMPUTE static int counts_twice(int n, const int *x, int *out) {
    int count = 0;
    for (int i = 0; i < n; i++) {
        if (x[i] & 1)
            out[count++] = x[i];
        if (x[i] & 4)
            count++;
    }
    return count;
}

int main(void) {
    static int x[N], out[2 * N];
    int (*const filters[])(int, const int *, int *) = {stores_some, steps_by_two, counts_twice};
    for (int f = 0; f < 3; f++) {
        for (int i = 0; i < 2 * N; i++)
            x[i / 2] = i * 7 / 3, out[i] = -i - f;
        long digest = filters[f](N, x, out);
        for (int i = 0; i < 2 * N; i++)
            digest += (long)out[i] * (i % 97);
        printf("%ld\n", digest);
    }
}
