// A load that no thread comes to is not made, even where all threads would have the same address for it.
// parallel: add_absent 100
#include <kiln.h>
#include <stdio.h>

KILN_COMPUTE static void add_absent(int n, int count, const int *absent, int *y) {
    for (int i = 0; i < n; i++) {
        int sum = absent ? i + absent[0] : i;
        for (int k = 0; k < count; k++)
            sum += absent[k] * sum;
        y[i] = sum;
    }
}

int main(void) {
    int y[100];
    add_absent(100, 0, NULL, y);
    printf("%d %d\n", y[0], y[99]);
}
