/* Kernels that need every flag of the target, and one of this file alone. */
#include "generated.h"
#include "kernels.h"
#include "settings.h"
#include <kiln.h>

#ifndef __STRICT_ANSI__
#error "C_EXTENSIONS is OFF"
#endif

KILN_COMPUTE void sum_of_flags(int n, long *out) {
    for (int i = 0; i < n; i++)
        out[i] = FROM_DEPENDENCY + FROM_TARGET + FROM_C_FLAGS + FROM_CONFIG_FLAGS + FROM_EXPRESSION + FROM_OPTIONS +
                 FROM_SOURCE + FROM_HEADER + FROM_GENERATED_HEADER;
}

KILN_COMPUTE void text_size(int n, long *out) {
    for (int i = 0; i < n; i++)
        out[i] = sizeof TEXT;
}

KILN_COMPUTE void standard(int n, long *out) {
    for (int i = 0; i < n; i++)
        out[i] = __STDC_VERSION__;
}

KILN_COMPUTE void char_sign(int n, long *out) {
    for (int i = 0; i < n; i++)
        out[i] = (char)-1 > 0 && __GNUC__ > 0; /* the generated C checks the compiler's number */
}
