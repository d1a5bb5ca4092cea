/* Recognises a variable that folds the iterations together: a sum, a product, a minimum and so on.
 *
 * It follows how the variable's value flows, through temporaries too, and so does not depend on the spelling. */
#ifndef KILN_ANALYSIS_FOLDS_H
#define KILN_ANALYSIS_FOLDS_H

#include "ir/ir.h"

typedef enum {
    FOLD_NONE,
    FOLD_OPERATOR, /* s = s `op` x */
    FOLD_CALL,     /* s = `callee`(s, x): fmin or fmax */
    FOLD_TAKE,     /* s = x `op` s ? x : s, which passes over a NaN */
    FOLD_KEEP,     /* s = s `op` x ? s : x, which starts afresh after a NaN */
    FOLD_LAST      /* s = x, in some iterations */
} FoldKind;

/* A statement that folds `operand` in, whenever it runs. */
typedef struct {
    const Stmt *stmt;
    const Expr *operand;
} FoldSite;

typedef struct {
    const Var *var;
    FoldKind kind;
    Op op;
    Function *callee;
    bool is_scan;         /* its running value is used for more than the fold */
    LIST(FoldSite) sites; /* where combining two results needs to know whether, and with what, these ran */
    ExprList speculated;  /* loads that C skips once the result is settled */
} Fold;

/* `watched` are the other variables that outlive an iteration. The kind is FOLD_NONE if `var` is no fold. */
Fold find_fold(Block pass, const Var *var, VarList watched);

#endif
