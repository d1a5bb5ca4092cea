/* Ignores the order of statements: a variable that is needed anywhere is needed everywhere. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

typedef struct {
    Table needed; /* variables and statements */
    bool keeps_stores, has_grown;
} Needs;

static void need(Needs *n, const void *thing) {
    n->has_grown |= !map_get(&n->needed, thing);
    map_set(&n->needed, thing, thing);
}

static void need_variables(Needs *n, const Expr *expr) {
    if (expr->var)
        need(n, expr->var);
    FOR_EACH (each, expr->operands)
        need_variables(n, each);
}

static bool is_needed_itself(const Needs *n, const Stmt *stmt, bool loop_is_needed) {
    if (stmt->kind == STMT_BREAK)
        return loop_is_needed;
    if (stmt->kind == STMT_DEVICE && stmt->device != DEVICE_ID && n->keeps_stores)
        return true;
    if (stmt->kind == STMT_EXTENT || stmt->kind == STMT_OPAQUE || is_store(stmt))
        return n->keeps_stores;
    return stmt->target && stmt->kind != STMT_DECLARE && map_get(&n->needed, root_variable(stmt->target));
}

static bool mark_block(Needs *n, Block block, bool loop_is_needed) {
    bool any = false;
    FOR_EACH_REVERSED (stmt, block) {
        bool was_needed = map_get(&n->needed, stmt), in_loop = stmt->kind == STMT_LOOP ? was_needed : loop_is_needed;
        bool is_needed = mark_block(n, stmt->body, in_loop);
        is_needed |= mark_block(n, stmt->other, in_loop);
        is_needed |= is_needed_itself(n, stmt, loop_is_needed);
        if (is_needed && !was_needed) {
            need(n, stmt);
            ExprList own = stmt->device == DEVICE_ATOMIC ? stmt->arguments : own_expressions(stmt);
            FOR_EACH (expr, own)
                need_variables(n, expr);
        }
        any |= is_needed;
    }
    return any;
}

static void keep_if_needed(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    const Needs *n = context;
    if (stmt->device == DEVICE_ATOMIC && stmt->target && !map_get(&n->needed, stmt->target->var)) {
        Stmt *copy = copy_stmt(stmt);
        copy->target = NULL;
        stmt = copy;
    }
    if (original->kind == STMT_DECLARE && original->target ? map_get(&n->needed, original->target->var)
                                                           : map_get(&n->needed, original))
        PUSH(*out, stmt);
}

Block remove_dead_code(Block block, VarList wanted, bool keeps_stores) {
    Needs n = {.keeps_stores = keeps_stores};
    FOR_EACH (var, wanted)
        need(&n, var);
    do {
        n.has_grown = false;
        mark_block(&n, block, false);
    } while (n.has_grown);
    return rewrite_block(&(Rewriter){&n, NULL, keep_if_needed}, block);
}
