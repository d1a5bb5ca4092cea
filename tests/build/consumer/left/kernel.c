/* One of two files with this name. Its helper is defined in a file that is not translated. */
#include "../kernels.h"
#include <kiln.h>

KILN_COMPUTE void left(int n, long *out) {
    for (int i = 0; i < n; i++)
        out[i] = helper(10);
}
