/* Clears away what inlining and splitting leave behind. */
#include "lanes/prepare.h"

#include <math.h>
#include <string.h>

Table count_definitions(Block block, VarList kept) {
    Table counts = {0};
    FOR_EACH (var, kept)
        map_set(&counts, var, NEW(int, 2));
    Block all = all_statements(block);
    FOR_EACH (stmt, all) {
        const Var *var = stmt->target ? root_variable(stmt->target) : NULL;
        if (var)
            map_set(&counts, var, NEW(int, definitions_of(&counts, var) + 1));
    }
    return counts;
}

int definitions_of(const Table *counts, const Var *var) {
    const int *count = map_get(counts, var);
    return count ? *count : 0;
}

typedef struct {
    Table definitions, values;
    Table reads; /* an int by Var */
} Forwarding;

/* The math library spells its constants by their bits. */
static const Expr *folded_bits(const Expr *expr) {
    const Expr *from = operand(expr, 0);
    union {
        float narrow;
        double wide;
        uint32_t word;
        int64_t bits;
    } same = {.bits = from->integer};
    if (expr->type->kind == TYPE_FLOAT) {
        double value = expr->type->size == 4 ? same.narrow : same.wide;
        return isnan(value) ? expr : real_constant(expr->type, value);
    }
    if (from->type->size == 4)
        same.narrow = (float)from->real;
    else
        same.wide = from->real;
    return isnan(from->real) ? expr : integer_constant(expr->type, from->type->size == 4 ? same.word : same.bits);
}

static const Expr *forwarded(void *context, const Expr *expr, const Expr *original) {
    (void)original;
    const Forwarding *f = context;
    bool is_of_constant = expr->operands.count && operand(expr, 0)->kind == EXPR_CONSTANT;
    if (is_of_constant && is_rounded(expr))
        return operand(expr, 0);
    if (is_of_constant && expr->kind == EXPR_BITCAST && expr->type->size >= 4)
        return folded_bits(expr);
    const Expr *value = expr->kind == EXPR_VARIABLE ? map_get(&f->values, expr->var) : NULL;
    return value ? value : expr;
}

static bool never_changes(const Forwarding *f, const Expr *value) {
    return value->kind == EXPR_CONSTANT ||
           (value->kind == EXPR_VARIABLE && definitions_of(&f->definitions, value->var) <= 1);
}

/* `t = a; x = t;` is `x = a;` if nothing else reads t. */
static bool only_hands_over(const Forwarding *f, const Stmt *earlier, const Stmt *stmt) {
    const int *reads = sets_variable(earlier) ? map_get(&f->reads, earlier->target->var) : NULL;
    return reads && *reads == 2 && definitions_of(&f->definitions, earlier->target->var) == 1 && sets_variable(stmt) &&
           same_expr(stmt->value, earlier->target);
}

static void forward_from(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    Forwarding *f = context;
    if (stmt->kind == STMT_IF && stmt->value->kind == EXPR_CONSTANT)
        append_block(out, stmt->value->integer ? stmt->body : stmt->other);
    else if (sets_variable(stmt) && definitions_of(&f->definitions, stmt->target->var) == 1 &&
             never_changes(f, stmt->value))
        map_set(&f->values, stmt->target->var, stmt->value);
    else if (out->count && only_hands_over(f, LAST(*out), original))
        LAST(*out) = assign(stmt->target, LAST(*out)->value);
    else
        PUSH(*out, stmt);
}

/* A loop's test is rewritten before the statements that lead up to it, hence the second sweep. */
Block forward_copies(Block block, VarList kept) {
    Forwarding f = {.definitions = count_definitions(block, kept)};
    ExprList all = all_expressions(block);
    FOR_EACH (expr, all) {
        const int *reads = expr->kind == EXPR_VARIABLE ? map_get(&f.reads, expr->var) : NULL;
        if (expr->kind == EXPR_VARIABLE)
            map_set(&f.reads, expr->var, NEW(int, reads ? *reads + 1 : 1));
    }
    block = rewrite_block(&(Rewriter){&f, forwarded, forward_from}, block);
    return rewrite_block(&(Rewriter){&f, forwarded, NULL}, block);
}

static const Stmt *sole_assignment(Block block) {
    return block.count == 1 && sets_variable(block.items[0]) && is_harmless(block.items[0]->value) ? block.items[0]
                                                                                                   : NULL;
}

/* Float arithmetic stays under its condition, where it is still seen to be a sum. */
static bool is_worth_selecting(const Stmt *arm) {
    return !arm || arm->target->type->kind != TYPE_FLOAT || !arm->value->operands.count;
}

static void select_if_simple(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)context, (void)original;
    const Stmt *then = sole_assignment(stmt->body), *otherwise = sole_assignment(stmt->other);
    const Stmt *some = then ? then : otherwise;
    bool is_simple = stmt->kind == STMT_IF && some && (then || !stmt->body.count) &&
                     (otherwise ? otherwise->target->var == some->target->var : !stmt->other.count);
    if (!is_simple || !is_worth_selecting(then) || !is_worth_selecting(otherwise)) {
        PUSH(*out, stmt);
        return;
    }
    PUSH(*out, assign(some->target, select_between(stmt->value, then ? then->value : some->target,
                                                   otherwise ? otherwise->value : some->target)));
}

Block choose_by_selection(Block block) { return rewrite_block(&(Rewriter){NULL, NULL, select_if_simple}, block); }
