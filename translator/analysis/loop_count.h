/* Works out from a loop's test how often it passes. */
#ifndef KILN_ANALYSIS_LOOP_COUNT_H
#define KILN_ANALYSIS_LOOP_COUNT_H

#include "analysis/machine.h"

typedef struct {
    const Context *head; /* of what runs before the test */
    const Poly *guard;   /* holds in the body, and is linear in the counter; may be null */
    const Poly *implied; /* the same in the user's terms, where those differ */
    const Poly *passes;  /* how often the test holds, unless the loop breaks; may be an unknown, or null */
    AtomList fitting;    /* ATOM_WRAPs that are assumed to change nothing */
} LoopCount;

/* Sets the loop's `count` and `is_counted`. The machine stands just before the test, in the context `top`. */
LoopCount count_loop(Machine *m, Loop *loop, const Context *top);
const Context *enter_body(const LoopCount *count, const Context *at_test);

#endif
