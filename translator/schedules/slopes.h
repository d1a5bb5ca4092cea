/* How far an address moves from one pass of a loop, or one iteration, to the next. */
#ifndef KILN_SCHEDULES_SLOPES_H
#define KILN_SCHEDULES_SLOPES_H

#include "lanes/counting.h"

typedef struct {
    Table values;    /* the Expr that each of the code's temporaries stands for */
    Table steps;     /* an Expr by Var */
    VarList unknown; /* they vary in other ways */
    bool is_guess;   /* it takes unsigned arithmetic not to wrap */
} Slopes;

/* Along a loop's pass. `definitions` are those of the whole function. */
Slopes slopes_in_loop(const Counting *counting, const Table *definitions);
/* A guess, along one of a function's parameters. */
Slopes slopes_along(const Function *function, const Var *counter);

/* An Expr for each temporary that is worked out from what is set only once. */
Table steady_values(const Function *function);

/* The same value without the code's temporaries, where they can be done without. */
const Expr *spelled_out(const Slopes *slopes, const Expr *value);
/* Of 64 bits, in bytes for an address; null if the value is not linear. */
const Expr *slope_of(const Slopes *slopes, const Expr *value);
/* Whether each step takes the access to an element close by, and not to the same one. */
bool moves_to_neighbour(const Slopes *slopes, const Expr *access);
/* Whether it takes it further, or no one knows where. */
bool moves_far(const Slopes *slopes, const Expr *access);

#endif
