/* Calls of devlib's functions. The user has never seen their text, so what is said of them points at the call. */
#include "front/calls.h"
#include "ir/walk.h"

static const Expr *move_expr(void *span, const Expr *expr, const Expr *original) {
    (void)original;
    Expr *moved = duplicate(expr, sizeof *expr);
    moved->span = *(Span *)span;
    moved->name = NULL;
    return moved;
}

static void move_stmt(void *span, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    Stmt *moved = copy_stmt(stmt);
    moved->span = *(Span *)span;
    if (stmt->kind == STMT_CALL)
        moved->callee = as_called_at(stmt->callee, moved->span);
    PUSH(*out, moved);
}

Function *as_called_at(Function *callee, Span span) {
    if (!callee->is_library || !callee->body.count || !span.file)
        return callee;
    Function *moved = duplicate(callee, sizeof *callee);
    moved->span = span;
    moved->body = rewrite_block(&(Rewriter){&span, move_expr, move_stmt}, callee->body);
    return moved;
}

const Expr *call_library(Lowering *l, const char *name, ExprList arguments, Span span) {
    const Program *program = l->front->program;
    return call_function(l, program->library_function(program, name), arguments, span);
}
