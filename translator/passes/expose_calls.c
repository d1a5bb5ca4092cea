/* A reduction may be written through a helper, as in `best = larger(best, x[i])`. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

enum { DEEPEST_HELPER = 4 };

typedef struct {
    VarList dependent;
    bool found;
} Exposure;

static bool depends(const Exposure *e, const Expr *expr) {
    FOR_EACH (var, e->dependent)
        if (mentions(expr, var))
            return true;
    return false;
}

static void find_dependent(Exposure *e, Block block) {
    Block all = all_statements(block);
    for (int before = -1; before != e->dependent.count;) {
        before = e->dependent.count;
        FOR_EACH (stmt, all)
            if (stmt->kind == STMT_ASSIGN && root_variable(stmt->target) && depends(e, stmt->value))
                ADD_ONCE(e->dependent, root_variable(stmt->target));
    }
}

static const Expr *hoist_calls(Exposure *e, const Expr *expr, Block *out) {
    bool is_lazy =
        expr->kind == EXPR_SELECT || (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR));
    if (is_lazy || !has_expr(expr, EXPR_CALL))
        return expr;
    ExprList operands = {0};
    FOR_EACH (each, expr->operands)
        PUSH(operands, hoist_calls(e, each, out));
    if (expr->kind != EXPR_CALL || expr->callee->is_library || !depends(e, expr))
        return with_operands(expr, operands);
    const Var *result = new_temporary(format("%s_result", expr->callee->name), expr->type, expr->span);
    PUSH(*out, declare(result));
    PUSH(*out, NEW(Stmt, .kind = STMT_CALL, .span = expr->span, .target = variable(result), .callee = expr->callee,
                   .arguments = operands));
    PUSH(e->dependent, result);
    e->found = true;
    return variable(result);
}

static void expose_in_statement(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    Stmt *copy = copy_stmt(stmt);
    if (stmt->kind == STMT_ASSIGN && !is_store(stmt))
        copy->value = hoist_calls(context, stmt->value, out);
    PUSH(*out, copy);
}

Block expose_calls(Block block, VarList sources) {
    Exposure e = {0};
    FOR_EACH (var, sources)
        PUSH(e.dependent, var);
    for (int depth = 0; sources.count && depth < DEEPEST_HELPER; depth++) {
        e.found = false;
        find_dependent(&e, block);
        Block hoisted = rewrite_block(&(Rewriter){&e, NULL, expose_in_statement}, block);
        if (!e.found)
            break;
        block = normalise(hoisted);
    }
    return block;
}
