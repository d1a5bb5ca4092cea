/* A filter without a branch, `out[m] = x; m += keep;`, stores every value and overwrites those that it rejects. Only a
 * store after which the count moves on is left in the end, and the very last. This makes just those.
 *
 * The count must serve nothing but these stores. Any other access to their elements then shows as a dependence. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

/* What `count += amount` adds; else null. */
static const Expr *amount_added(const Stmt *stmt, const Var *count) {
    if (stmt->kind != STMT_ASSIGN || !same_expr(stmt->target, variable(count)) || count->type->size < 4 ||
        count->type->kind == TYPE_FLOAT)
        return NULL;
    const Expr *sum = stmt->value;
    bool adds = sum->kind == EXPR_OFFSET || (sum->kind == EXPR_BINARY && sum->op == OP_ADD);
    return adds && same_expr(operand(sum, 0), stmt->target) && !mentions(operand(sum, 1), count) ? operand(sum, 1)
                                                                                                 : NULL;
}

static bool uses(Block code, const Var *var) {
    VarList mentioned = mentioned_variables(code);
    return CONTAINS(mentioned, var);
}

/* A condition without which the statement leaves the count as it is; null if it is no such step. */
static const Expr *moves_if(const Stmt *stmt, const Var *count) {
    if (stmt->kind == STMT_IF)
        return !mentions(stmt->value, count) && !stmt->other.count && stmt->body.count == 1 &&
                       amount_added(stmt->body.items[0], count)
                   ? stmt->value
                   : NULL;
    const Expr *amount = amount_added(stmt, count);
    return amount && amount->kind != EXPR_CONSTANT ? convert(amount, bool_type()) : NULL;
}

static bool stores_at_count(const Stmt *stmt, const Var *count, VarList changed) {
    if (stmt->kind != STMT_ASSIGN || !is_store(stmt) || stmt->is_partial || mentions(stmt->value, count))
        return false;
    const Expr *pointer = operand(stmt->target, 0);
    FOR_EACH (var, changed)
        if (mentions(pointer, var) != (var == count))
            return false;
    return !has_expr(pointer, EXPR_ADDRESS);
}

/* The position of the count's one step, if only stores at the count come before it, and at least one; else -1. */
static int find_step(Block body, const Var *count) {
    VarList changed = changed_variables(body);
    int stores = 0;
    FOR_EACH (stmt, body) {
        if (stores_at_count(stmt, count, changed))
            stores++;
        else if (uses(block_of(stmt), count))
            return stores && moves_if(stmt, count) &&
                           !uses((Block){body.items + stmt_at + 1, body.count - stmt_at - 1, 0}, count)
                       ? stmt_at
                       : -1;
    }
    return -1;
}

/* The step with its amount or condition in a variable, since the stores now come between that and its use. */
static const Stmt *settled_step(const Stmt *stmt, const Var *count, Block *out) {
    Stmt *step = copy_stmt(stmt);
    if (stmt->kind == STMT_IF)
        step->value = define_temporary(out, "is_kept", stmt->value);
    else
        step->value =
            with_operands(stmt->value, EXPRS(stmt->target, define_temporary(out, "kept", amount_added(stmt, count))));
    return step;
}

const Stmt *guard_filter_stores(const Stmt *loop, const Var *count) {
    int position = loop->other.count || mentions(loop->value, count) ? -1 : find_step(loop->body, count);
    if (position < 0)
        return NULL;
    Block body = {0}, stores = {0};
    FOR_EACH (stmt, ((Block){loop->body.items, position, 0})) {
        if (uses(block_of(stmt), count))
            PUSH(stores, assign(stmt->target, define_temporary(&body, "value", stmt->value)));
        else
            PUSH(body, stmt);
    }
    const Stmt *step = settled_step(loop->body.items[position], count, &body);
    const Expr *moves = moves_if(step, count);
    PUSH(body, if_else(moves, stores, (Block){0}));
    PUSH(body, step);
    append_block(&body, (Block){loop->body.items + position + 1, loop->body.count - position - 1, 0});
    Block last = block_of(if_else(loop->value, (Block){0}, stores));
    PUSH(body, if_else(moves, (Block){0}, last));
    Stmt *guarded = copy_stmt(loop);
    guarded->body = body;
    return guarded;
}
