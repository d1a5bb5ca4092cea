#include "analysis/loop.h"

Context *guarded(const Context *context, const Poly *guard) {
    return NEW(Context, .parent = context, .loop = context->loop, .guard = guard);
}

bool encloses(const Context *outer, const Context *inner) {
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

bool is_within(const Loop *inner, const Loop *outer) {
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

const Induction *induction_of(const Loop *loop, const Var *var) {
    for (int i = 0; i < loop->inductions.count; i++)
        if (loop->inductions.items[i].var == var)
            return &loop->inductions.items[i];
    return NULL;
}
