/* One of two files with this name, and the only one that is translated with options. */
#include "../kernels.h"
#include <kiln.h>

KILN_COMPUTE void right(int n, long *out) {
    for (int i = 0; i < n; i++)
        out[i] = FROM_KILN_OPTIONS;
}
