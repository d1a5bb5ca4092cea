/* The little that the runtime reads from a SPIR-V module, and adds to it. */
#ifndef KILN_SPIRV_H
#define KILN_SPIRV_H

#include "base/base.h"

typedef struct {
    const uint32_t *words;
    size_t count;
} Module;

typedef VECTOR(uint32_t) Words;

/* For each mode, the sum of the widths (16, 32, 64) at which a device offers it. */
typedef struct {
    unsigned special_values, nearest_even, subnormals;
} FloatControls;

/* Whether it is whole enough for the functions below. */
bool kiln_spirv_is_sound(Module module);

/* Whether it has 64-bit atomics, and such integers in shared memory. One capability stands for two features there. */
bool kiln_spirv_may_share_wide_atomics(Module module);

/* The caller frees the words of these two. */
Words kiln_spirv_capabilities(Module module);
/* A copy that asks for C's floating-point behaviour, as far as the device offers it. */
Words kiln_spirv_with_float_controls(Module module, FloatControls offered);

#endif
