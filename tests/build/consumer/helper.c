/* Plain C that a kernel of another file calls. */
#include "kernels.h"

long helper(long x) { return x * 5; }
