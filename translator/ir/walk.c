#include "ir/walk.h"

#include "ir/build.h"
#include "ir/device.h"

#include <math.h>

static void add_statements(Block *all, Block block) {
    FOR_EACH (stmt, block) {
        PUSH(*all, stmt);
        add_statements(all, stmt->kind == STMT_LOOP ? stmt->other : stmt->body);
        add_statements(all, stmt->kind == STMT_LOOP ? stmt->body : stmt->other);
    }
}

Block all_statements(Block block) {
    Block all = {0};
    add_statements(&all, block);
    return all;
}

static void add_expressions(ExprList *all, const Expr *expr) {
    PUSH(*all, expr);
    FOR_EACH (each, expr->operands)
        add_expressions(all, each);
}

ExprList all_subexpressions(const Expr *expr) {
    ExprList all = {0};
    add_expressions(&all, expr);
    return all;
}

ExprList own_expressions(const Stmt *stmt) {
    ExprList own = {0};
    if (stmt->target)
        PUSH(own, stmt->target);
    if (stmt->value)
        PUSH(own, stmt->value);
    FOR_EACH (argument, stmt->arguments)
        PUSH(own, argument);
    return own;
}

ExprList all_expressions(Block block) {
    ExprList all = {0};
    Block statements = all_statements(block);
    FOR_EACH (stmt, statements) {
        ExprList own = own_expressions(stmt);
        FOR_EACH (expr, own)
            add_expressions(&all, expr);
    }
    return all;
}

static ExprList rewrite_list(const Rewriter *rewriter, ExprList list) {
    ExprList result = list;
    FOR_EACH (expr, list) {
        const Expr *rewritten = rewrite_expr(rewriter, expr);
        if (rewritten != expr && result.items == list.items)
            result = list_of_exprs(list.items, list.count);
        result.items[expr_at] = rewritten;
    }
    return result;
}

const Expr *rewrite_expr(const Rewriter *rewriter, const Expr *expr) {
    if (!expr || !rewriter->expr)
        return expr;
    ExprList operands = rewrite_list(rewriter, expr->operands);
    const Expr *rebuilt = operands.items == expr->operands.items ? expr : with_operands(expr, operands);
    return rewriter->expr(rewriter->context, rebuilt, expr);
}

Stmt *copy_stmt(const Stmt *stmt) { return duplicate(stmt, sizeof *stmt); }

Block rewrite_block(const Rewriter *rewriter, Block block) {
    Block out = {0};
    FOR_EACH (original, block) {
        Stmt *stmt = copy_stmt(original);
        stmt->value = rewrite_expr(rewriter, original->value);
        stmt->target = rewrite_expr(rewriter, original->target);
        stmt->arguments = rewrite_list(rewriter, original->arguments);
        stmt->other = rewrite_block(rewriter, original->other);
        stmt->body = rewrite_block(rewriter, original->body);
        if (rewriter->stmt)
            rewriter->stmt(rewriter->context, stmt, original, &out);
        else
            PUSH(out, stmt);
    }
    return out;
}

static const Expr *substituted(void *values, const Expr *expr, const Expr *original) {
    const Expr *value = original->kind == EXPR_VARIABLE ? map_get(values, original->var) : NULL;
    return value ? at(expr->span, value) : expr;
}

static void keep_unless_emptied(void *values, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)values, (void)original;
    if (stmt->kind != STMT_DECLARE || stmt->target->kind == EXPR_VARIABLE)
        PUSH(*out, stmt);
}

const Expr *substitute_in_expr(const Table *values, const Expr *expr) {
    return rewrite_expr(&(Rewriter){(void *)values, substituted, NULL}, expr);
}

Block substitute(const Table *values, Block block) {
    return rewrite_block(&(Rewriter){(void *)values, substituted, keep_unless_emptied}, block);
}

bool same_expr(const Expr *a, const Expr *b) {
    if (a == b)
        return true;
    if (a->kind != b->kind || a->type != b->type || a->op != b->op || a->integer != b->integer || a->real != b->real ||
        signbit(a->real) != signbit(b->real) || a->var != b->var || a->callee != b->callee ||
        a->operands.count != b->operands.count)
        return false;
    FOR_EACH (each, a->operands)
        if (!same_expr(each, operand(b, each_at)))
            return false;
    return true;
}

typedef struct {
    const Expr *place, *value;
} Replacement;

static const Expr *replace(void *context, const Expr *expr, const Expr *original) {
    const Replacement *r = context;
    return same_expr(original, r->place) ? r->value : expr;
}

const Expr *replace_in_expr(const Expr *place, const Expr *value, const Expr *expr) {
    return rewrite_expr(&(Rewriter){&(Replacement){place, value}, replace, NULL}, expr);
}

Block replace_in_block(const Expr *place, const Expr *value, Block block) {
    return rewrite_block(&(Rewriter){&(Replacement){place, value}, replace, NULL}, block);
}

const Var *root_variable(const Expr *place) {
    while (place->kind == EXPR_MEMBER || place->kind == EXPR_ELEMENT)
        place = operand(place, 0);
    return place->kind == EXPR_VARIABLE ? place->var : NULL;
}

const Expr *root_pointer(const Expr *pointer) {
    while (pointer->kind == EXPR_OFFSET)
        pointer = operand(pointer, 0);
    return pointer;
}

bool is_risky_division(const Expr *expr) {
    return expr->kind == EXPR_BINARY && expr->type->kind == TYPE_INTEGER &&
           (expr->op == OP_DIVIDE || expr->op == OP_REMAINDER) &&
           (operand(expr, 1)->kind != EXPR_CONSTANT || operand(expr, 1)->integer <= 0);
}

bool has_expr(const Expr *expr, ExprKind kind) {
    FOR_EACH (each, expr->operands)
        if (has_expr(each, kind))
            return true;
    return expr->kind == kind;
}

bool mentions(const Expr *expr, const Var *var) {
    FOR_EACH (each, expr->operands)
        if (mentions(each, var))
            return true;
    return expr->var == var;
}

const Stmt *find_stmt(Block block, StmtKind kind) {
    FOR_EACH (stmt, block) {
        bool is_loop = stmt->kind == STMT_LOOP;
        const Stmt *found = stmt->kind == kind ? stmt : find_stmt(is_loop ? stmt->other : stmt->body, kind);
        if (found || (found = find_stmt(is_loop ? stmt->body : stmt->other, kind)))
            return found;
    }
    return NULL;
}

Block own_breaks(Block block) {
    Block breaks = {0};
    FOR_EACH (stmt, block) {
        if (stmt->kind == STMT_BREAK)
            PUSH(breaks, stmt);
        if (stmt->kind == STMT_IF) {
            append_block(&breaks, own_breaks(stmt->body));
            append_block(&breaks, own_breaks(stmt->other));
        }
    }
    return breaks;
}

bool has_own_break(Block block) {
    FOR_EACH (stmt, block)
        if (stmt->kind == STMT_BREAK ||
            (stmt->kind == STMT_IF && (has_own_break(stmt->body) || has_own_break(stmt->other))))
            return true;
    return false;
}

bool is_store(const Stmt *stmt) { return stmt->target && stmt->target->kind == EXPR_DEREF; }

bool has_store(Block block) {
    FOR_EACH (stmt, block)
        if (is_store(stmt) || is_atomic_write(stmt) || has_store(stmt->body) || has_store(stmt->other))
            return true;
    return false;
}

typedef struct {
    VarList list;
    Table seen;
} VarSet;

static void add_variable(VarSet *set, const Var *var) {
    if (var && !map_get(&set->seen, var)) {
        map_set(&set->seen, var, var);
        PUSH(set->list, var);
    }
}

VarList mentioned_variables(Block block) {
    VarSet set = {0};
    ExprList all = all_expressions(block);
    FOR_EACH (expr, all)
        add_variable(&set, expr->var);
    return set.list;
}

static VarList targets(Block block, bool declared_only) {
    VarSet set = {0};
    Block all = all_statements(block);
    FOR_EACH (stmt, all)
        if (stmt->target && (!declared_only || stmt->kind == STMT_DECLARE))
            add_variable(&set, root_variable(stmt->target));
    return set.list;
}

VarList declared_variables(Block block) { return targets(block, true); }

VarList changed_variables(Block block) { return targets(block, false); }

VarList addressed_variables(Block block) {
    VarSet set = {0};
    ExprList all = all_expressions(block);
    FOR_EACH (expr, all)
        if (expr->kind == EXPR_ADDRESS)
            add_variable(&set, root_variable(operand(expr, 0)));
    return set.list;
}

Block one_pass(const Stmt *loop) {
    Block pass = {0};
    append_block(&pass, loop->other);
    PUSH(pass, if_else(loop->value, loop->body, (Block){0}));
    return pass;
}
