#include "kernels.h"

#include <stdio.h>

int main(void) {
    static int x[1000];
    for (int i = 0; i < 1000; i++)
        x[i] = i + offset();
    kiln_keep(x, sizeof x);
    scale(1000, x);
    kiln_release(x);
    printf("%d\n", x[3]);
    return 0;
}
