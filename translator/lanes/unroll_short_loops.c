/* A loop over a vector's components or a pixel's channels says nothing that a straight run of statements does not. */
#include "lanes/counting.h"
#include "lanes/prepare.h"

enum { FEW_PASSES = 4, FEW_PASSES_OVER_ARRAYS = 8, MOST_UNROLLED_NODES = 300 };

static bool indexes_variable_by(Block block, const Var *counter) {
    ExprList all = all_expressions(block);
    FOR_EACH (expr, all)
        if (expr->kind == EXPR_ELEMENT && mentions(operand(expr, 1), counter))
            return true;
    return false;
}

static const Expr *start_of(Block before, const Var *counter) {
    FOR_EACH_REVERSED (stmt, before)
        if (sets_variable(stmt) && stmt->target->var == counter)
            return stmt->value;
    return NULL;
}

/* The loop is the last statement of `out`. */
static void unroll_last(Block *out) {
    const Stmt *loop = LAST(*out);
    int64_t passes = constant_passes(*out, out->count - 1);
    Counting counting;
    if (passes < 0 || loop->is_independent || !count_passes(loop, &counting) || find_stmt(loop->body, STMT_LOOP))
        return;
    const Var *counter = counting.counter.var;
    if (passes > (indexes_variable_by(loop->body, counter) ? FEW_PASSES_OVER_ARRAYS : FEW_PASSES) ||
        passes * count_nodes(loop->body) > MOST_UNROLLED_NODES || counter->type == pointer_type())
        return;
    out->count--;
    const Expr *value = start_of(*out, counter);
    for (int64_t i = 0; i < passes; i++) {
        Table values = {0};
        map_set(&values, counter, value);
        append_block(out, substitute(&values, counting.pass));
        add_steps(counting.steppers, number(1), out);
        value = wrapping(OP_ADD, value, convert(counting.counter.step, counter->type));
    }
}

static Block unroll_within(Block block, VarList addressed) {
    Block out = {0};
    FOR_EACH (original, block) {
        Stmt *stmt = copy_stmt(original);
        stmt->body = unroll_within(original->body, addressed);
        stmt->other = unroll_within(original->other, addressed);
        PUSH(out, stmt);
        if (stmt->kind == STMT_LOOP && !mentions_any(stmt->value, addressed))
            unroll_last(&out);
    }
    return out;
}

Block unroll_short_loops(Block block) { return unroll_within(block, addressed_variables(block)); }
