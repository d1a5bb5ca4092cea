/* Ignores the order of statements: to read a variable before it is set is undefined, so it may as well hold its one
 * value from the start. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

enum { MOST_ROUNDS = 6 };

static void drop_assignment(void *values, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    if (!stmt->target || stmt->target->kind != EXPR_VARIABLE || !map_get(values, stmt->target->var))
        PUSH(*out, stmt);
}

/* As in what `&&` becomes: `t = false; if (t) t = ...`. */
static void decide_by_previous(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)context, (void)original;
    const Stmt *previous = out->count && stmt->kind == STMT_IF ? LAST(*out) : NULL;
    if (previous && previous->kind == STMT_ASSIGN && previous->target->kind == EXPR_VARIABLE &&
        previous->target->var->storage == STORAGE_LOCAL && previous->value->kind == EXPR_CONSTANT &&
        !has_expr(stmt->value, EXPR_ADDRESS)) {
        Table value = {0};
        map_set(&value, previous->target->var, previous->value);
        Stmt *copy = copy_stmt(stmt);
        copy->value = substitute_in_expr(&value, stmt->value);
        stmt = copy;
    }
    PUSH(*out, stmt);
}

static Table find_constants(Block block) {
    Table first = {0}, varying = {0}, constants = {0};
    VarList declared = declared_variables(block), addressed = addressed_variables(block);
    Block all = all_statements(block);
    FOR_EACH (var, addressed)
        map_set(&varying, var, var);
    FOR_EACH (stmt, all) {
        const Var *var = stmt->target && stmt->kind != STMT_DECLARE ? root_variable(stmt->target) : NULL;
        const Expr *known = map_get(&first, var);
        if (stmt->kind == STMT_ASSIGN && stmt->value->kind == EXPR_CONSTANT &&
            (!known || same_expr(known, stmt->value)))
            map_set(&first, var, stmt->value);
        else
            map_set(&varying, var, var);
    }
    FOR_EACH (var, declared)
        if (var->storage == STORAGE_LOCAL && !is_aggregate(var->type) && map_get(&first, var) &&
            !map_get(&varying, var))
            map_set(&constants, var, map_get(&first, var));
    return constants;
}

Block forward_constants(Block block) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        block = decide_branches(rewrite_block(&(Rewriter){NULL, NULL, decide_by_previous}, block));
        Table constants = find_constants(block);
        if (!constants.count)
            break;
        block = rewrite_block(&(Rewriter){&constants, NULL, drop_assignment}, block);
        block = substitute(&constants, block);
    }
    return decide_branches(block);
}
