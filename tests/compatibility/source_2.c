/* What version 2 of the descriptor added: lanes, grid kernels, stacks, printing and asynchronous calls. */
#include <kiln.h>
#include <stdio.h>

enum { N = 20000, GROUP = 100 };

KILN_COMPUTE void widen(int n, const signed char *bytes, int *x) {
    for (int i = 0; i < n; i++)
        x[i] = 3 * bytes[i];
}

static int digits(int x) { return x < 10 ? 1 : digits(x / 10) + 1; }

KILN_COMPUTE void tell(int n, const int *x) {
    for (int i = 0; i < n; i++)
        if (i % 5000 == 7)
            printf("%d has %d digits\n", x[i], digits(x[i]));
}

/* Plain C has no grids. */
#ifdef __KILN__
KILN_KERNEL void reverse(int *x) {
    KILN_SHARED int held[GROUP];
    held[kiln_local_id(0)] = x[kiln_global_id(0)];
    kiln_barrier();
    x[kiln_global_id(0)] = held[GROUP - 1 - kiln_local_id(0)];
}
#endif

int main(void) {
    static signed char bytes[N];
    static int x[N];
    for (int i = 0; i < N; i++)
        bytes[i] = (signed char)(i % 101);
    printf("status %d\n", kiln_wait(KILN_ASYNC(widen(N, bytes, x))));
    tell(N, x);
#ifdef __KILN__
    KILN_LAUNCH(reverse(x), .groups = {N / GROUP}, .threads = {GROUP});
    printf("reversed %d\n", x[N - GROUP]);
#else
    printf("reversed %d\n", x[N - 1]);
#endif
    return 0;
}
