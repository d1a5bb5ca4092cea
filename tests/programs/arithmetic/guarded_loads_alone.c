// A load that is not reached is not made in a group of one thread either, and that needs no optional feature.
// parallel: add_absent 2
// glsl: subgroup_basic
#include <kiln.h>
#include <stdio.h>

KILN_KERNEL static void add_absent(int count, const int *absent, int *y) {
    int sum = absent ? absent[0] : 1 + kiln_group_id(0);
    for (int k = 0; k < count; k++)
        sum += absent[k] * sum;
    y[kiln_group_id(0)] = sum;
}

int main(void) {
    int y[2];
    KILN_LAUNCH(add_absent(0, NULL, y), .groups = {2}, .threads = {1});
    printf("%d %d\n", y[0], y[1]);
}
