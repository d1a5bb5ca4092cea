/* Added to a target of the parent directory. */
#include "../kernels.h"
#include <kiln.h>

KILN_COMPUTE void for_parent(int n, long *out) {
    for (int i = 0; i < n; i++)
        out[i] = FROM_TARGET;
}
