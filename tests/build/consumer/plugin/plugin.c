/* A kernel in a shared library. */
#include "../kernels.h"
#include <kiln.h>

#ifndef plugin_EXPORTS
#error "CMake defines this for a shared library"
#endif

KILN_COMPUTE void plugin(int n, long *out) {
    for (int i = 0; i < n; i++)
        out[i] = __STDC_VERSION__;
}
