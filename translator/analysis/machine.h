/* The state of a symbolic run, shared by the files that run its expressions, statements and loops. */
#ifndef KILN_ANALYSIS_MACHINE_H
#define KILN_ANALYSIS_MACHINE_H

#include "analysis/algebra.h"
#include "analysis/origins.h"
#include "analysis/run.h"
#include "ir/build.h"
#include "ir/walk.h"

/* One polynomial for each scalar of a type, null where it is not followed; no list at all for large types. */
typedef PolyList Value;

typedef struct {
    const Var *var;
    const Value *previous;
} Change;

typedef struct {
    Atom *base;
    const Poly *begin, *end;
    const Context *context;
    const Stmt *stmt;
} Promise;

/* A loop's test is read as if nothing wrapped, and the loop then has that checked. */
typedef struct {
    const Loop *loop;
    AtomList wraps;
    const Poly *extra;     /* another condition for that reading to be right */
    bool ends_by_wrapping; /* the counter may leave its type once the last pass is over */
} TestReading;

typedef struct {
    const Context *context;
    Table values; /* Value by Var, for those that the loop changes */
} Departure;
typedef LIST(Departure *) DepartureList;

typedef struct {
    const Subject *subject;
    Run *run;
    const Context *context;
    const Stmt *stmt;
    Table values;
    LIST(Change) trail;
    LIST(Promise) promises;
    VarList addressed;         /* these live in memory, and are not followed */
    bool has_stored, has_left; /* the latter: by `break` */
    bool is_on_host, is_in_helper;
    TestReading *test;
    VarList changing; /* in the innermost loop */
    DepartureList *breaks;
    Origins **origins;        /* found when first needed */
    const Poly *anywhere;     /* the offset of a blurred access */
    const Poly *stepped_from; /* by the EXPR_OFFSET that was evaluated last */
    int fuel;
} Machine;

/* variables.c */
Value scalar_value(const Poly *p);
Value unknown_value(const Machine *m, const Type *type);
const Poly *unknown(const Machine *m, const Type *type);
bool is_too_deep(const Machine *m, const Poly *p);
bool is_followed(const Type *type);
Value value_of(const Machine *m, const Var *var);
void set_value(Machine *m, const Var *var, Value value);
void undo_changes(Machine *m, int trail_count);
Value merge_values(const Machine *m, const Type *type, const Poly *condition, Value then, Value otherwise);
Value part_value(Value whole, const Type *type, int64_t index);
void store_in_variable(Machine *m, const Expr *place, Value value);

/* evaluate.c */
Value evaluate(Machine *m, const Expr *expr);
const Poly *evaluate_scalar(Machine *m, const Expr *expr); /* never null for an integer or pointer */

/* conditions.c */
const Poly *evaluate_condition(Machine *m, const Expr *expr); /* never null */
/* Records a condition for the host to check. Returns false, and records nothing, if the host could not. */
bool assume(Machine *m, const Context *context, const Poly *condition);
const Poly *fits_type(const Poly *p, const Type *type);
/* Takes indexes out of their ATOM_WRAPs, assuming that they do not wrap. */
const Poly *without_wraps(Machine *m, const Poly *p, bool is_address);

/* memory.c */
Origins *origins_of(const Machine *m);
/* The address of a variable that is the thread's or the group's own. */
Atom *frame_atom(const Machine *m, const Var *var);
Value access_memory(Machine *m, const Expr *place, bool is_write);
void run_extent(Machine *m, const Stmt *stmt);
/* Calls `visit` for each value that p's varying choices allow, in the context where it is chosen. */
void for_each_case(const Poly *p, const Context *context, bool pointers_only, void (*visit)(void *, Source),
                   void *user);

/* run.c, run_loop.c, run_device.c */
void run_device(Machine *m, const Stmt *stmt);
void run_block(Machine *m, Block block);
void run_loop(Machine *m, const Stmt *stmt);
void leave_loop(Machine *m);

#endif
