/* Loops whose number of passes is known when they start. */
#ifndef KILN_LANES_COUNTING_H
#define KILN_LANES_COUNTING_H

#include "lanes/build.h"

/* A variable that each pass moves by the same amount. */
typedef struct {
    const Var *var;
    const Expr *step; /* of 64 bits, in bytes for a pointer; the loop does not change it */
    bool may_wrap;
} Stepper;
typedef LIST(Stepper) StepperList;

typedef struct {
    const Expr *count; /* of 64 bits and not negative, in terms of the variables as the loop finds them */
    StepperList steppers;
    Block pass;        /* the body, which leaves the steppers as they are */
    Stepper counter;   /* the one that is tested */
    const Expr *bound; /* against this, which it never passes */
    bool reaches_bound;
} Counting;

/* Fails too if the loop has a break, or statements before its test. */
bool count_passes(const Stmt *loop, Counting *counting);
/* The passes of the loop at this position, if the statements before it make them a constant; else -1. */
int64_t constant_passes(Block block, int position);
/* Moves the steppers on. */
void add_steps(StepperList steppers, const Expr *passes, Block *out);

#endif
