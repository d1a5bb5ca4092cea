/* Inlining leaves a copy of each pointer argument. Forwarding the copies lets `*sum += x` in a helper be seen for the
 * reduction that it is, and `p->x` for a member of the caller's variable. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

typedef struct {
    Table assignments; /* int, by Var; one that is addressed or comes from outside counts as many */
    VarList changed, addressed;
    Table values;
    Table indexes; /* a Block by Var, which declares those of its value */
} Forwarding;

static int *assignments_of(Forwarding *f, const Var *var) {
    if (!map_get(&f->assignments, var))
        map_set(&f->assignments, var, NEW(int, 0));
    return map_get(&f->assignments, var);
}

static bool never_varies(const Forwarding *f, const Expr *expr) {
    FOR_EACH (each, expr->operands)
        if (!never_varies(f, each))
            return false;
    if (expr->kind == EXPR_VARIABLE)
        return expr->var->storage == STORAGE_LOCAL && !is_aggregate(expr->type) && !CONTAINS(f->changed, expr->var) &&
               !expr->var->is_addressed && !CONTAINS(f->addressed, expr->var);
    return expr->kind != EXPR_DEREF && expr->kind != EXPR_CALL;
}

/* The same address, with each index as it is now. */
static const Expr *with_fixed_indexes(const Forwarding *f, const Expr *address, Block *declarations, Block *out) {
    if (address->kind == EXPR_VARIABLE)
        return address;
    ExprList operands = list_of_exprs(address->operands.items, address->operands.count);
    operands.items[0] = with_fixed_indexes(f, operands.items[0], declarations, out);
    if (operands.count > 1 && !never_varies(f, operands.items[1])) {
        const Var *index = new_temporary("index", operands.items[1]->type, address->span);
        PUSH(*declarations, declare(index));
        PUSH(*out, assign(variable(index), operands.items[1]));
        operands.items[1] = variable(index);
    }
    return with_operands(address, operands);
}

static const Expr *forwarded(void *context, const Expr *expr, const Expr *original) {
    const Expr *value =
        original->kind == EXPR_VARIABLE ? map_get(&((Forwarding *)context)->values, original->var) : NULL;
    return value ? value : expr;
}

static void learn_value(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    Forwarding *f = context;
    const Var *var =
        stmt->kind == STMT_ASSIGN && original->target->kind == EXPR_VARIABLE ? original->target->var : NULL;
    if (var && var->type == pointer_type() && *assignments_of(f, var) == 1) {
        bool is_local = root_pointer(stmt->value)->kind == EXPR_ADDRESS;
        if (is_local || never_varies(f, stmt->value)) {
            Block *indexes = NEW(Block, 0);
            map_set(&f->indexes, var, indexes);
            map_set(&f->values, var, is_local ? with_fixed_indexes(f, stmt->value, indexes, out) : stmt->value);
            return;
        }
    }
    PUSH(*out, stmt);
}

/* The indexes must last as long as the pointer would have, which may be set in a loop and used after it. */
static void declare_indexes(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Block *indexes =
        stmt->kind == STMT_DECLARE ? map_get(&((Forwarding *)context)->indexes, stmt->target->var) : NULL;
    PUSH(*out, stmt);
    if (indexes)
        append_block(out, *indexes);
}

static void count_assignments(Forwarding *f, Block block) {
    Block all = all_statements(block);
    Table declared = {0}, read = {0};
    FOR_EACH (stmt, all) {
        const Var *var = stmt->target && stmt->target->kind == EXPR_VARIABLE ? stmt->target->var : NULL;
        if (var && stmt->kind == STMT_DECLARE) {
            map_set(&declared, var, var);
            continue;
        }
        ExprList own = own_expressions(stmt);
        FOR_EACH (expr, own) {
            ExprList inside = var && expr_at == 0 ? (ExprList){0} : all_subexpressions(expr);
            FOR_EACH (each, inside)
                map_set(&read, each->var, each);
        }
        /* A read that comes first in the text would see the previous iteration's value. */
        if (var)
            *assignments_of(f, var) +=
                map_get(&declared, var) && !map_get(&read, var) && !CONTAINS(f->addressed, var) ? 1 : 2;
    }
}

Block forward_pointers(Block block) {
    Forwarding f = {.changed = changed_variables(block), .addressed = addressed_variables(block)};
    count_assignments(&f, block);
    block = rewrite_block(&(Rewriter){&f, forwarded, learn_value}, block);
    return rewrite_block(&(Rewriter){&f, NULL, declare_indexes}, block);
}
