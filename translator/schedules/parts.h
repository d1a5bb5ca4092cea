/* What the files of this folder do for each other. All take prepared code, as lanes/prepare.h describes it. */
#ifndef KILN_SCHEDULES_PARTS_H
#define KILN_SCHEDULES_PARTS_H

#include "lanes/counting.h"
#include "schedules/schedules.h"
#include "schedules/variance.h"

static inline const Expr *int_constant(int64_t value) { return integer_constant(int32_type(), value); }
static inline const Expr *times_int(const Expr *value, int64_t factor) {
    return factor == 1 ? value : binary(OP_MULTIPLY, value, int_constant(factor));
}

static inline const Expr *new_parameter(Function *function, const char *name) {
    PUSH(function->parameters, new_temporary(name, int32_type(), function->span));
    return variable(LAST(function->parameters));
}

/* A group's threads and the iterations that each of them takes, along both axes of a tile. */
typedef struct {
    int threads[AXES], copies[AXES];
    const Expr *thread[AXES]; /* this one's place */
    const Var *copy[AXES];    /* stands for which of its iterations is meant */
} TileShape;

/* tiles.c, rows.c */
Tiles schedule_tiles(const Nest *nest, const Function *iteration);
Rows schedule_rows(const Plan *plan, const Nest *nest, const Function *iteration);

/* jam.c: runs all of a thread's iterations in step, and does once what is the same in several. No loop may vary. */
Block jam(Block block, const Variance *variance, const TileShape *shape);

/* staging.c: has a group load together, into shared memory, what its threads would each load in a loop. */
Block stage_loads(Block block, const Variance *variance, const TileShape *shape);

/* strength.c: steps addresses from pass to pass in place of multiplying. */
Block step_addresses(Block block, VarList kept);

/* group_folds.c. A group has at most this many threads, and a power of two. */
enum { MOST_FOLDING_THREADS = 256, MOST_GROUP_FOLDS = 8 };
typedef const Expr *Combine(const Fold *fold, const Expr *a, const Expr *b);
const Stmt *group_barrier(int variant);
const Expr *shared_array(const char *name, const Type *element, int64_t length);
/* Whether subgroup operations can do this fold. */
bool is_plain_sum(const Fold *fold);
/* Each leaves the whole group's result in every thread's variable. Neither may run twice. */
void sum_over_group(const Expr *place, Block *out);
void fold_over_group(const Fold *fold, Combine *combine, const Expr *thread, const Expr *threads, Block *out);

#endif
