/* A variable is uniform if only uniform values are put in it, and only where all of a group's threads come together. */
#include "ir/device.h"
#include "plan/grid.h"

bool varies(const Uniformity *u, const Expr *expr) {
    FOR_EACH (each, expr->operands)
        if (varies(u, each))
            return true;
    if (expr->kind == EXPR_VARIABLE)
        return expr->var->storage == STORAGE_SHARED ? u->loads_vary : map_get(&u->varying, expr->var) != NULL;
    return expr->kind == EXPR_DEREF && (u->loads_vary || expr->space == SPACE_FRAME);
}

static bool some_break(const Uniformity *u, Block block, bool is_divergent) {
    FOR_EACH (stmt, block) {
        bool splits = stmt->kind == STMT_IF && (is_divergent || varies(u, stmt->value));
        if ((stmt->kind == STMT_BREAK && is_divergent) ||
            (stmt->kind == STMT_IF && (some_break(u, stmt->body, splits) || some_break(u, stmt->other, splits))))
            return true;
    }
    return false;
}

bool diverges(const Uniformity *u, const Stmt *loop) {
    return varies(u, loop->value) || some_break(u, loop->other, false) || some_break(u, loop->body, false);
}

static bool splits_threads(const Uniformity *u, const Stmt *stmt) {
    return stmt->kind == STMT_LOOP ? diverges(u, stmt) : stmt->kind == STMT_IF && varies(u, stmt->value);
}

static bool gives_each_its_own(const Uniformity *u, const Stmt *stmt) {
    if (stmt->kind == STMT_DEVICE)
        return stmt->device != DEVICE_ANY && stmt->device != DEVICE_RESTORE &&
               !(stmt->device == DEVICE_SUBGROUP && stmt->variant == SUBGROUP_SIZE);
    return varies(u, stmt->value) || varies(u, stmt->target);
}

static bool spread(Uniformity *u, Block block, bool is_divergent) {
    bool has_grown = false;
    FOR_EACH (stmt, block) {
        const Var *var = stmt->target && stmt->kind != STMT_DECLARE ? root_variable(stmt->target) : NULL;
        if (var && !map_get(&u->varying, var) && (is_divergent || gives_each_its_own(u, stmt))) {
            map_set(&u->varying, var, var);
            has_grown = true;
        }
        bool splits = is_divergent || splits_threads(u, stmt);
        has_grown |= spread(u, stmt->other, splits);
        has_grown |= spread(u, stmt->body, splits);
    }
    return has_grown;
}

Uniformity find_uniformity(Block body, VarList varying, bool loads_vary) {
    Uniformity u = {.loads_vary = loads_vary};
    VarList addressed = addressed_variables(body);
    FOR_EACH (var, varying)
        map_set(&u.varying, var, var);
    FOR_EACH (var, addressed)
        if (var->storage == STORAGE_LOCAL)
            map_set(&u.varying, var, var);
    while (spread(&u, body, false))
        continue;
    return u;
}

const Stmt *find_barrier(Block block) {
    const Stmt *barrier = find_device(block, DEVICE_BARRIER);
    return barrier ? barrier : find_device(block, DEVICE_ANY);
}

const Stmt *find_divergent_barrier(const Uniformity *u, Block block) {
    FOR_EACH (stmt, block) {
        const Stmt *found = splits_threads(u, stmt) ? find_barrier(block_of(stmt)) : NULL;
        found = found ? found : find_divergent_barrier(u, stmt->body);
        found = found ? found : find_divergent_barrier(u, stmt->other);
        if (found)
            return found;
    }
    return NULL;
}
