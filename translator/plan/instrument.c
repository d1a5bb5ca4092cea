/* --check: puts code ahead of each expression, under the conditions under which C evaluates it. */
#include "plan/checks.h"

typedef struct {
    Instrument *instrument;
    void *context;
} Instrumenting;

static void add_for_expr(const Instrumenting *i, const Expr *expr, const Stmt *store, Block *out) {
    bool is_or = expr->kind == EXPR_BINARY && expr->op == OP_OR;
    bool is_lazy = is_or || expr->kind == EXPR_SELECT || (expr->kind == EXPR_BINARY && expr->op == OP_AND);
    Block arms[3] = {{0}, {0}, {0}};
    /* An address may be that of the element after the last. */
    ExprList operands = expr->kind == EXPR_ADDRESS ? operand(expr, 0)->operands : expr->operands;
    FOR_EACH (each, operands)
        add_for_expr(i, each, NULL, is_lazy && each_at > 0 ? &arms[each_at] : out);
    if (arms[1].count || arms[2].count)
        PUSH(*out, if_else(operand(expr, 0), arms[1 + is_or], arms[2 - is_or]));
    i->instrument(i->context, expr, store, out);
}

static void add_for_stmt(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    Stmt *copy = copy_stmt(stmt);
    ExprList own = stmt->kind == STMT_DECLARE ? (ExprList){0} : own_expressions(stmt);
    FOR_EACH_REVERSED (expr, own)
        add_for_expr(context, expr, expr == stmt->target ? stmt : NULL, stmt->kind == STMT_LOOP ? &copy->other : out);
    PUSH(*out, copy);
}

Block instrumented(Block code, Instrument *instrument, void *context) {
    return rewrite_block(&(Rewriter){&(Instrumenting){instrument, context}, NULL, add_for_stmt}, code);
}
