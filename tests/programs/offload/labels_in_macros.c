// A jump to a label that a macro makes must not pass over the launch or the fetch that its statement needs.
// parallel: after_case 100
// parallel: after_goto 100
// warning: order
#include <kiln.h>
#include <stdio.h>

#define EACH(label)                                                                                                    \
    case label:                                                                                                        \
        for (k = 0; k < n; k++)
#define ADD_AT(label, index)                                                                                           \
    label:                                                                                                             \
    total += x[index]

KILN_COMPUTE static void after_case(int n, int mode, int *x, int *y) {
    int k;
    for (k = 0; k < n; k++)
        x[k] = k * 3;
    switch (mode) {
        EACH(0) { y[k] = x[k] + 1; }
        break;
        EACH(1) { y[0] = y[0] / 3 + x[k]; } /* here */
        break;
    }
}

KILN_COMPUTE static int after_goto(int n, int *x) {
    int total = 0;
    for (int k = 0; k < n; k++)
        x[k] = k * 5;
    if (n > 10)
        goto late;
    total++;
    ADD_AT(late, n - 1);
    return total;
}

int main(void) {
    for (int mode = 0; mode < 2; mode++) {
        int x[100] = {0}, y[100] = {0};
        after_case(100, mode, x, y);
        printf("%d %d\n", y[0], y[99]);
    }
    int x[100] = {0};
    printf("%d\n", after_goto(100, x));
}
