/* The part of the contract between generated C and the runtime that serves KILN_VERIFY. Programs do not use it. Like
 * abi.h, it only ever grows.
 *
 * A layout has a letter for each scalar of a type, in order: b, s, i and l for signed integers of 1, 2, 4 and 8 bytes,
 * their capitals for unsigned ones, h, f and d for floats of 2, 4 and 8 bytes, and p for a pointer. '-' is a byte of
 * padding. */
#ifndef KILN_VERIFY_H
#define KILN_VERIFY_H

#include "abi.h"

enum {
    KILN_RT_ROUNDS = 1,    /* it computes with floats */
    KILN_RT_REORDERS = 2,  /* and sums them across iterations */
    KILN_RT_ASSERTED = 4,  /* the user has promised that the iterations are independent */
    KILN_RT_SEES_ORDER = 8 /* its atomics show in which order the iterations ran */
};

typedef struct {
    const char *layout;
    unsigned element_size; /* of the array that it is in: more than the layout's size for a member */
} kiln_rt_access_type;

/* A variable that the nest hands back in its arguments. */
typedef struct {
    const char *name, *layout;
    unsigned offset;
} kiln_rt_result;

typedef struct kiln_rt_types {
    unsigned flags;
    unsigned args_size;                  /* all of them, which may be moved */
    const kiln_rt_access_type *accesses; /* one for each of the main kernel's */
    int result_count;
    const kiln_rt_result *results;
    void (*finish)(void *args); /* null, or what follows KILN_RT_DONE to complete the results */
} kiln_rt_types;

/* After KILN_RT_TO_VERIFY and the loops as they were written: the first for each result that they have set, and then
 * the second, which runs the kernels from the same start. It returns 0 as for `refused`. */
void kiln_rt_expect(int result, const void *value) __attribute__((__cold__));
int kiln_rt_verify(void) __attribute__((__cold__));

#endif
