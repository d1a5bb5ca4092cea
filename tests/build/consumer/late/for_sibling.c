/* Added to a target of a sibling directory. */
#include "../kernels.h"
#include <kiln.h>

KILN_COMPUTE void for_sibling(int n, long *out) {
    for (int i = 0; i < n; i++)
        out[i] = 7;
}
