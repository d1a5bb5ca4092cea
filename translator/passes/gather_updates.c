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
        if (stmt->kind != STMT_DECLARE &&
            (stmt->kind != STMT_ASSIGN || stmt->target->kind != EXPR_VARIABLE || stmt->target->var->is_addressed))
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

/* An update's value, with all that it reads besides its own target put in variables. */
static const Expr *with_loads_ahead(const Expr *value, const Expr *target, Block *ahead) {
    if (same_expr(value, target) || !has_expr(value, EXPR_DEREF))
        return value;
    bool is_arithmetic = value->kind == EXPR_CONVERT || (value->kind == EXPR_BINARY && value->type != bool_type());
    if (!is_arithmetic || replace_in_expr(target, zero_of(target->type), value) == value)
        return define_temporary(ahead, "operand", value);
    ExprList operands = {0};
    FOR_EACH (each, value->operands)
        PUSH(operands, with_loads_ahead(each, target, ahead));
    return with_operands(value, operands);
}

/* C works out the whole of a struct, and where it goes, before it stores any member. */
static void update_by_parts(const Expr *target, const Expr *value, Block *out) {
    const Expr *pointer = operand(target, 0);
    Block stores = {0};
    store_by_parts(target, value, &stores);
    const Expr *fixed = has_expr(pointer, EXPR_DEREF) ? define_temporary(out, "place", pointer) : pointer;
    stores = replace_in_block(pointer, fixed, stores);
    FOR_EACH (store, stores)
        stores.items[store_at] = assign(store->target, with_loads_ahead(store->value, store->target, out));
    append_block(out, stores);
}

typedef bool UpdateTest(const Stmt *stmt);

static bool are_all_updates(UpdateTest *is_update, const Expr *target, const Expr *value) {
    Block stores = {0};
    store_by_parts(target, value, &stores);
    FOR_EACH (store, stores)
        if (!is_update(store))
            return false;
    return stores.count > 0;
}

static void gather(void *is_update, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Expr *value = NULL;
    if (stmt->kind == STMT_ASSIGN && is_store(stmt) && leaf_count(stmt->target->type) <= MOST_UPDATED_LEAVES)
        value =
            rewrite_expr(&(Rewriter){NULL, inline_formula, NULL}, with_recent_values(stmt->value, stmt->target, *out));
    if (!value || !are_all_updates(*(UpdateTest **)is_update, stmt->target, value))
        PUSH(*out, stmt);
    else if (is_aggregate(stmt->target->type))
        update_by_parts(stmt->target, value, out);
    else
        PUSH(*out, assign(stmt->target, value));
}

Block gather_updates(Block block, bool (*is_update)(const Stmt *stmt)) {
    return rewrite_block(&(Rewriter){(void *)&is_update, NULL, gather}, block);
}
