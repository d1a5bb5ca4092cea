/* How each value of prepared code differs from lane to lane, and which statements only some lanes run. */
#ifndef KILN_LANES_SHAPES_H
#define KILN_LANES_SHAPES_H

#include "lanes/build.h"

/* All but the last are held as scalars. */
typedef enum {
    SHAPE_UNIFORM,
    SHAPE_LINEAR,  /* an integer or pointer that grows by `stride` with each lane */
    SHAPE_STRIDED, /* likewise, by an amount that is only known at run time */
    SHAPE_VARYING
} ShapeKind;

typedef struct {
    ShapeKind kind;
    int64_t stride;
    bool wraps; /* that holds only of its low 32 bits */
} Shape;

typedef struct {
    Table variables;       /* a Shape by Var; those that the code does not set are uniform */
    Table firsts, strides; /* the scalars that hold a linear or strided variable */
    Table masked, blended; /* statements that not all lanes may run, and must leave the others' variable alone */
    Table divergent;       /* loops that the lanes may leave at different times */
} Shapes;

/* The variable `lane` counts up from `first`. It may be null. */
Shapes *new_shapes(const Var *lane, const Expr *first);
/* `lasting` are varying, and are read afterwards. With `is_partial`, some lanes are off from the start. No statement
 * may stand twice in the block. */
void find_shapes(Shapes *shapes, Block block, VarList varying, VarList lasting, bool is_partial);

Shape shape_of(const Shapes *shapes, const Expr *expr);
/* The same, if no 32-bit value wraps around before it is widened. Those that might are added to `widened`. */
Shape hoped_shape(const Shapes *shapes, const Expr *expr, ExprList *widened);
bool is_uniform(const Shapes *shapes, const Expr *expr);

/* For what is not varying. They have 64 bits, so they are right for the lanes that are on even if the first is off. */
const Expr *first_lane(const Shapes *shapes, const Expr *expr);
const Expr *lane_stride(const Shapes *shapes, const Expr *expr);

#endif
