/* The part of the contract between generated C and the runtime that orders calls and runs them later. Programs do not
 * use it. Like abi.h, it only ever grows. */
#ifndef KILN_TURNS_H
#define KILN_TURNS_H

#include "derive.h"

enum {
    /* The function touches nothing outside its one nest, and returns when that fails. So it can be rehearsed: called up
     * to the nest, whose footprint is then the call's. */
    KILN_RT_ONE_NEST = 1,
    /* It also touches what no footprint shows, such as a stream or the state of rand(). */
    KILN_RT_HAS_EFFECTS = 2
};

typedef struct {
    unsigned flags;
    int parameter_count;
    /* Calls the function with saved parameters. Null if it must run on its caller's thread. */
    void (*call_again)(const void *parameters);
    /* Of the whole call, from its parameters; null if there is none. It scans nothing. */
    const kiln_rt_footprint *footprint;
} kiln_rt_turn;

/* As kiln_rt_begin, which waits for all asynchronous calls. This one instead sets `refused` where there are any, or
 * where the call is one, and kiln_rt_take_turn must follow. */
void kiln_rt_enter(kiln_rt_call *call, const kiln_rt_function *function, const kiln_rt_turn *turn);

/* Returns 1 once the call may run, or 0 if it is to return at once: it was refused, or will be made again by another
 * thread. `args` are those of the turn's footprint. */
int kiln_rt_take_turn(const kiln_rt_call *call, const kiln_rt_turn *turn, const void *parameters, kiln_u64 size,
                      kiln_u64 alignment, void *args) __attribute__((__cold__));

/* Around `call_again`, which calls a function that may be marked against that. */
#define KILN_RT_CALL_AGAIN_BEGIN                                                                                       \
    KILN_RT_QUIET_BEGIN KILN_RT_IGNORE("-Wunused-result") KILN_RT_IGNORE("-Wdeprecated-declarations")                  \
        KILN_RT_IGNORE("-Wunused-value")

#endif
