/* In `x[i * inc]`, as BLAS has it, `inc` is nearly always 1. */
#include "lanes/candidate.h"

static void add_if_fixed(VarList *strides, const Expr *factor, VarList changed) {
    while (factor->kind == EXPR_CONVERT && factor->type->kind == TYPE_INTEGER)
        factor = operand(factor, 0);
    if (factor->kind == EXPR_VARIABLE && factor->type->kind == TYPE_INTEGER && !CONTAINS(changed, factor->var))
        ADD_ONCE(*strides, factor->var);
}

/* An index with further terms, such as `i * n + j`, is taken to step over rows. */
VarList likely_unit_strides(const Stmt *loop) {
    VarList strides = {0}, changed = changed_variables(loop->body);
    Counting counting;
    if (find_stmt(loop->body, STMT_LOOP) || !count_passes(loop, &counting))
        return strides;
    ExprList accesses = accesses_in(loop->body, false);
    FOR_EACH (access, accesses) {
        const Expr *address = operand(access, 0), *index = address->kind == EXPR_OFFSET ? operand(address, 1) : NULL;
        if (!index || operand(address, 0)->kind != EXPR_VARIABLE)
            continue;
        for (int side = 0; side < 2 && index->kind == EXPR_BINARY && index->op == OP_MULTIPLY; side++)
            if (mentions_any(operand(index, !side), changed))
                add_if_fixed(&strides, operand(index, side), changed);
        FOR_EACH (stepper, counting.steppers)
            if (index->kind == EXPR_VARIABLE && index->var == stepper.var)
                add_if_fixed(&strides, stepper.step, changed);
    }
    return strides;
}
