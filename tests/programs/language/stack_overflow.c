// Recursion past the thread's stack is an error at the function.
// fails: stack
#include <kiln.h>
#include <stdio.h>

static unsigned depth_of(unsigned n, const unsigned *outer) { /* here */
    unsigned own[100];
    own[n % 100] = *outer + 1;
    return n ? depth_of(n - 1, &own[n % 100]) ^ n : *outer;
}

KILN_COMPUTE static void descend(int n, unsigned *depths) {
    for (int i = 0; i < n; i++)
        depths[i] = depth_of(depths[i], &(unsigned){0});
}

int main(void) {
    unsigned depths[64] = {3, 5, [40] = 1000000};
    descend(64, depths);
    puts("the overflow went unnoticed");
}
