/* `if (c) y[i] = a; else y[i] = b;` stores once, after the branches: two masked stores cost far more. */
#include "lanes/prepare.h"

/* The position of a store after which the arm only computes; -1 if there is none. */
static int last_store(Block arm) {
    FOR_EACH_REVERSED (stmt, arm) {
        if (stmt->kind == STMT_ASSIGN && is_store(stmt))
            return stmt_at;
        if (stmt->kind != STMT_DECLARE && (!sets_variable(stmt) || is_load(stmt->value)))
            break;
    }
    return -1;
}

static bool are_one_place(const Expr *a, const Expr *b) {
    return same_expr(a, b) && a->space == b->space && !a->is_atomic && !b->is_atomic &&
           (a->name == b->name || (a->name && b->name && equal(a->name, b->name)));
}

static void join_in(void *context, const Stmt *original, const Stmt *unused, Block *out) {
    (void)context, (void)unused;
    Stmt *stmt = copy_stmt(original);
    Block joined = {0};
    while (stmt->kind == STMT_IF && last_store(stmt->body) >= 0 && last_store(stmt->other) >= 0) {
        const Stmt **first = &stmt->body.items[last_store(stmt->body)],
                   **second = &stmt->other.items[last_store(stmt->other)];
        const Stmt *store = *first;
        if (!are_one_place(store->target, (*second)->target) || has_own_break(block_of(stmt)) ||
            mentions_any(store->target, changed_variables(block_of(stmt))))
            break;
        const Expr *value = variable(new_temporary("stored", store->value->type, store->span));
        PUSH(*out, declare(value->var));
        *first = assign(value, store->value);
        *second = assign(value, (*second)->value);
        PUSH(joined, assign(store->target, value));
    }
    PUSH(*out, stmt);
    FOR_EACH_REVERSED (store, joined)
        PUSH(*out, store);
}

Block join_stores(Block block) { return rewrite_block(&(Rewriter){NULL, NULL, join_in}, block); }
