// Launches that cannot be right.
#include <kiln.h>

KILN_KERNEL void number(int n, int *v);
KILN_COMPUTE int count(int n, const int *v);
KILN_COMPUTE void clear(int n, int *v);

void launch_badly(int n, int *v) {
    number(n, v);
    KILN_LAUNCH(number(n, v));
    KILN_LAUNCH(number(n, v), .groups = {4});
    kiln_wait(KILN_ASYNC(number(n, v), .threads = {64}, .device = "cpu"));
    kiln_wait(KILN_ASYNC(clear(count(n, v), v)));
}

void launch_well(int n, int *v) {
    KILN_LAUNCH(n ? number(n, v) : number(1, v), .groups = {count(n, v)}, .threads[0] = 64);
    kiln_wait(KILN_ASYNC(clear(n, v)));
}
