/* Visiting, rewriting and asking simple questions of IR trees. Nothing here looks into a called function. */
#ifndef KILN_IR_WALK_H
#define KILN_IR_WALK_H

#include "ir/ir.h"

/* Every statement or expression, parents first. */
Block all_statements(Block block);
ExprList all_subexpressions(const Expr *expr);
ExprList all_expressions(Block block);
/* The target, value and arguments of this one statement. */
ExprList own_expressions(const Stmt *stmt);

typedef struct {
    void *context;
    /* Sees each expression after its operands; `original` is the node as it was. May be null. */
    const Expr *(*expr)(void *context, const Expr *expr, const Expr *original);
    /* Sees each statement after its parts, and appends whatever replaces it. May be null. */
    void (*stmt)(void *context, const Stmt *stmt, const Stmt *original, Block *out);
} Rewriter;

const Expr *rewrite_expr(const Rewriter *rewriter, const Expr *expr);
Block rewrite_block(const Rewriter *rewriter, Block block);
Stmt *copy_stmt(const Stmt *stmt);

/* Replaces variables; `values` maps a Var to an Expr. */
const Expr *substitute_in_expr(const Table *values, const Expr *expr);
Block substitute(const Table *values, Block block);
/* Puts `value` wherever `place` stands. */
const Expr *replace_in_expr(const Expr *place, const Expr *value, const Expr *expr);
Block replace_in_block(const Expr *place, const Expr *value, Block block);

bool same_expr(const Expr *a, const Expr *b);

/* The variable that a place is, or is part of; null for memory. */
const Var *root_variable(const Expr *place);
/* The pointer that is left when all offsets are taken off. */
const Expr *root_pointer(const Expr *pointer);

/* An integer division that traps for some values. */
bool is_risky_division(const Expr *expr);
bool has_expr(const Expr *expr, ExprKind kind);
bool mentions(const Expr *expr, const Var *var);
const Stmt *find_stmt(Block block, StmtKind kind);
/* A `break` that leaves the block, and no loop within it. */
bool has_own_break(Block block);
Block own_breaks(Block block);
bool is_store(const Stmt *stmt);
bool has_store(Block block);

VarList mentioned_variables(Block block);
VarList declared_variables(Block block);
/* Those that are assigned to or declared, in whole or in part. */
VarList changed_variables(Block block);
VarList addressed_variables(Block block);

/* A loop's statements, its test included, in the order in which one pass runs them. */
Block one_pass(const Stmt *loop);

#endif
