// Each element needs the one before it: the function draws a warning that names the array, and runs in order.
// warning: chain
// parallel: prepare 20011
#include <kiln.h>
#include <stdio.h>

enum { N = 20011 };

KILN_COMPUTE void prepare(int n, unsigned factor, unsigned *v) {
    for (int i = 0; i < n; i++)
        v[i] = v[i] * factor + 1;
}

static unsigned next(unsigned a) { return a * a + a / 7; }

/* On one line, so that the warning may point at the function, the loop or the store. */
/* clang-format off */
KILN_COMPUTE void run(int n, unsigned *chain) { for (int i = 1; i < n; i++) chain[i] += next(chain[i - 1]); } /* here */
/* clang-format on */

int main(void) {
    static unsigned v[N];
    for (unsigned i = 0; i < N; i++)
        v[i] = i % 101;
    prepare(N, 5, v);
    run(N, v);
    prepare(N, 3, v);
    unsigned hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + v[i];
    printf("%u %u %u\n", hash, v[1], v[N - 1]);
}
