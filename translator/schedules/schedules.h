/* Faster ways for a GPU's threads to share a nest than one iteration each. A shader holds all that apply, and the
 * runtime picks one by the nest's size and the device; kiln/abi.h says what it may count on. */
#ifndef KILN_SCHEDULES_SCHEDULES_H
#define KILN_SCHEDULES_SCHEDULES_H

#include "plan/plan.h"

/* The variants of DEVICE_BARRIER here, by what they order. A grid kernel's own is 0. */
enum { BARRIER_OF_SHARED = 1, BARRIER_OF_BUFFERS };

typedef struct {
    /* Takes the group's number in the slice, the slice's first iteration and its end, and the thread's number. */
    Function *function;
    int width, height; /* in iterations of the last parallel loop, and of the one before */
    int threads;
} Tiles;

typedef struct {
    /* Takes an iteration's counters, the thread's number and the group's size. */
    Function *function;
    bool coalesces; /* only so do neighbouring threads read neighbouring addresses */
    bool beats_tiles;
} Rows;

/* Any function but the first may be null. Their shared variables are arrays, and belong to no Grid. */
typedef struct {
    Function *iteration; /* in place of the kernel's own */
    Tiles tiles;
    Rows rows;
    Function *sum_states; /* takes each thread's state, and gives all threads the group's */
} Schedules;

Schedules schedule_kernel(const Plan *plan, const Nest *nest, const Kernel *kernel);

#endif
