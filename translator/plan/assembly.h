/* What the files that turn a candidate into a nest share. */
#ifndef KILN_PLAN_ASSEMBLY_H
#define KILN_PLAN_ASSEMBLY_H

#include "plan/planner.h"
#include "plan/state.h"

/* A fold's place in the state. */
typedef struct {
    const Fold *fold;
    int field;
    int flag; /* the field that says what became of it in this part of the iterations, or -1 */
    const Var *flag_var;
    const Var *last_var; /* of FOLD_LAST: its value when it was last set */
} StateSlot;

typedef struct {
    Candidate *c;
    Nest *nest;
    LIST(StateSlot) slots;
    VarList counters;      /* the iteration's parameters, one for each dimension */
    const Var *length;     /* and the stretch's last, while that is being made */
    Table steps;           /* the host's Expr for an induction's step, by Induction */
    Table arguments;       /* the kernel's Expr for a variable of the host */
    bool moves_pointers;   /* the kernel is handed device addresses, since it only follows them */
    Table placements;      /* by EXPR_DEREF */
    Table shifts;          /* an argument by base */
    Table sole_accesses;   /* by placed EXPR_DEREF, where its pointer has one known base */
    const Expr *iteration; /* the kernel's variable for its number */
    const Label *failed;   /* where a thread goes after a failure */
    const Expr *shared_memory, *shared_bytes;
    Table bounds; /* for checks, by Var, Atom or STMT_EXTENT */
} Assembly;

/* nest.c */
const Var *new_argument(Assembly *a, const char *name, const Type *type, int base, bool is_shift);
/* The kernel's expression for a host expression that is a constant or a variable. */
const Expr *hand_over(Assembly *a, const Expr *value);
/* The same for an int that a shader is specialised for. */
const Expr *hand_over_constant(Assembly *a, const Expr *value);
/* A variable of the host that it sets to this value. */
const Var *add_formula(Nest *nest, const char *name, const Poly *value);
/* `var` after `passes` steps. */
const Stmt *advance(const Var *var, const Expr *passes, const Expr *step);

/* addresses.c: once the state is planned. */
bool stores_addresses(const Assembly *a);

/* spaces.c */
void place_accesses(Assembly *a);
const Expr *placed(void *assembly, const Expr *expr, const Expr *original);
void plan_bins(Assembly *a);

/* state.c */
void plan_state(Assembly *a);
/* Appends a statement of the loop, with whatever the state must record of it. */
void add_with_flags(const Assembly *a, const Stmt *stmt, const Stmt *original, Block *out);
/* Makes an iteration or a stretch around its body, for the scans alone or for everything. */
Function *with_state(const Assembly *a, Block body, bool is_survey);
void add_state_results(Assembly *a);

/* kernel.c */
void build_kernels(Assembly *a);
/* Variables from outside become arguments, or the iteration's own where it changes them. */
Block bind_variables(Assembly *a, Block body);

/* grid_kernel.c */
void build_grid_kernels(Assembly *a);

/* bit_fields.c: appends what replaces a placed statement, or returns false if it may stay. */
bool add_contested_store(const Assembly *a, const Stmt *stmt, const Stmt *original, Block *out);

/* logs.c: leaves exits to `failed`. */
Block with_logs(Assembly *a, Block body);

/* reachable.c */
void plan_reachable(Assembly *a);

/* checks.c and races.c: each leaves placed code as it is without --check. */
Block with_checks(Assembly *a, Block code);
Block with_race_checks(Assembly *a, Block code);
/* object_bounds.c: appends what the checks need in place of a STMT_EXTENT. */
void keep_promise(Assembly *a, const Stmt *stmt, const Stmt *original, Block *out);

#endif
