/* Which values differ between the iterations of a tile, and along which of its axes. */
#ifndef KILN_SCHEDULES_VARIANCE_H
#define KILN_SCHEDULES_VARIANCE_H

#include "ir/ir.h"

/* Threads with neighbouring numbers lie ACROSS. */
enum { ACROSS, DOWN, AXES };
enum { ALL_AXES = (1 << AXES) - 1 };

/* A set of marks for each variable: a bit for each axis, and any others that the caller likes. */
typedef struct {
    Table marks;
} Variance;

void mark_variable(Variance *variance, const Var *var, unsigned marks);
unsigned marks_of(const Variance *variance, const Expr *expr);
static inline unsigned axes_of(const Variance *variance, const Expr *expr) {
    return marks_of(variance, expr) & ALL_AXES;
}

/* Hands marks on to whatever is worked out from marked variables. A condition hands its own only to the variables that
 * are also used outside its `if`: the others are the same wherever it holds. */
void spread_marks(Variance *variance, Block block);
/* Whether some loop's passes differ along an axis. */
bool has_varying_loop(const Variance *variance, Block block);

#endif
