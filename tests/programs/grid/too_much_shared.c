// The refusal gives the figure that was asked for.
// fails: 400000000
#include <kiln.h>

KILN_KERNEL static void hoard(int length, int *out) {
    KILN_SHARED int cells[length];
    cells[kiln_local_id(0)] = 1;
    kiln_barrier();
    out[kiln_local_id(0)] = cells[7 - kiln_local_id(0)];
}

int main(void) {
    int out[8];
    return KILN_LAUNCH(hoard(100000000, out), .groups = {1}, .threads = {8}); /* here */
}
