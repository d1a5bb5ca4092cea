/* Sees the marked prototype but has no use for it. */
#include "kernels.h"

int offset(void) {
#ifdef __KILN__
    return -1;
#else
    return 7;
#endif
}
