/* The built-ins behind SSE and AVX, worked out lane by lane so that any device runs them. `name` has neither its prefix
 * nor its width, and `type` is the result's. Each returns null, and emits nothing, for another name. */
#ifndef KILN_FRONT_X86_H
#define KILN_FRONT_X86_H

#include "front/lower.h"

/* Most instructions treat each 16 bytes of a wider vector alone. */
static inline int64_t lanes_in_block(const Type *vector) {
    return vector->size < 16 ? vector->length : 16 / vector->element->size;
}

const Expr *lower_x86_arithmetic(Lowering *l, CXCursor cursor, const char *name, const Type *type);
const Expr *lower_x86_shuffle(Lowering *l, CXCursor cursor, const char *name, const Type *type);
const Expr *lower_x86_masked(Lowering *l, CXCursor cursor, const char *name, const Type *type);

#endif
