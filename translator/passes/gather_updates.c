/* Puts an update that is spread over several statements, or hidden in a helper, back into one:
 * `t = bins[k]; bins[k] = t + 1;` and `sum[k] = add(sum[k], v);`. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

enum { MOST_UPDATED_LEAVES = 16 };

static const Expr *inline_formula(void *context, const Expr *expr, const Expr *original) {
    (void)original;
    Function *callee = expr->callee;
    if (!callee || callee->is_library || !has_expr(expr, EXPR_DEREF))
        return expr;
    normalise_function(callee);
    const Stmt *only = callee->body.count == 1 ? callee->body.items[0] : NULL;
    if (!only || only->kind != STMT_ASSIGN || only->target->var != callee->result ||
        has_expr(only->value, EXPR_ADDRESS))
        return expr;
    Table arguments = {0};
    FOR_EACH (parameter, callee->parameters)
        map_set(&arguments, parameter, operand(expr, parameter_at));
    return rewrite_expr(&(Rewriter){context, inline_formula, NULL}, substitute_in_expr(&arguments, only->value));
}

/* The value of a store, with the variables that were set since the last store replaced by what they were set to. */
static const Expr *with_recent_values(const Expr *value, const Expr *target, Block earlier) {
    Block between = {0};
    FOR_EACH_REVERSED (stmt, earlier) {
        if (stmt->kind != STMT_DECLARE && (stmt->kind != STMT_ASSIGN || stmt->target->kind != EXPR_VARIABLE))
            break;
        PUSH(between, stmt);
        VarList changed = changed_variables(between);
        bool is_stale =
            stmt->kind == STMT_DECLARE || !mentions(value, stmt->target->var) || mentions(target, stmt->target->var);
        FOR_EACH (var, changed)
            is_stale |= stmt->value && mentions(stmt->value, var);
        VarList later = changed_variables((Block){between.items, between.count - 1, 0});
        if (is_stale || CONTAINS(later, stmt->target->var))
            continue;
        Table values = {0};
        map_set(&values, stmt->target->var, stmt->value);
        value = substitute_in_expr(&values, value);
    }
    return value;
}

static void store_by_parts(const Expr *target, const Expr *value, Block *out) {
    if (!is_aggregate(target->type))
        PUSH(*out, assign(target, value));
    for (int64_t i = 0; i < part_count(target->type); i++)
        store_by_parts(part(target, i), part(value, i), out);
}

typedef bool UpdateTest(const Stmt *stmt);

static void gather(void *is_update, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    Block stores = {0};
    if (stmt->kind == STMT_ASSIGN && is_store(stmt) && leaf_count(stmt->target->type) <= MOST_UPDATED_LEAVES) {
        const Expr *value = with_recent_values(stmt->value, stmt->target, *out);
        store_by_parts(stmt->target, rewrite_expr(&(Rewriter){NULL, inline_formula, NULL}, value), &stores);
    }
    FOR_EACH (store, stores)
        if (!(*(UpdateTest **)is_update)(store))
            stores.count = 0;
    append_block(out, stores.count ? stores : block_of(stmt));
}

Block gather_updates(Block block, bool (*is_update)(const Stmt *stmt)) {
    return rewrite_block(&(Rewriter){(void *)&is_update, NULL, gather}, block);
}
