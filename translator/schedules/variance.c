#include "schedules/variance.h"

#include "ir/build.h"
#include "ir/walk.h"

typedef struct {
    Variance *variance;
    Block whole;
    bool has_grown;
} Spreading;

static unsigned marks_of_variable(const Variance *variance, const Var *var) {
    const unsigned *marks = map_get(&variance->marks, var);
    return marks ? *marks : 0;
}

void mark_variable(Variance *variance, const Var *var, unsigned marks) {
    map_set(&variance->marks, var, NEW(unsigned, marks | marks_of_variable(variance, var)));
}

unsigned marks_of(const Variance *variance, const Expr *expr) {
    unsigned marks = expr->kind == EXPR_VARIABLE ? marks_of_variable(variance, expr->var) : 0;
    FOR_EACH (each, expr->operands)
        marks |= marks_of(variance, each);
    return marks;
}

/* A shared variable holds what other threads have put there, so only its index says what varies. */
static void hand_on(Spreading *s, const Var *var, unsigned marks) {
    if (!var || var->storage == STORAGE_SHARED || !(marks & ~marks_of_variable(s->variance, var)))
        return;
    mark_variable(s->variance, var, marks);
    s->has_grown = true;
}

static bool is_mentioned_outside(Block block, const Stmt *region, const Var *var) {
    FOR_EACH (stmt, block) {
        if (stmt == region)
            continue;
        ExprList own = own_expressions(stmt);
        FOR_EACH (expr, own)
            if (mentions(expr, var))
                return true;
        if (is_mentioned_outside(stmt->body, region, var) || is_mentioned_outside(stmt->other, region, var))
            return true;
    }
    return false;
}

static void spread_from_condition(Spreading *s, const Stmt *branch) {
    unsigned marks = marks_of(s->variance, branch->value);
    VarList changed = changed_variables(block_of(branch));
    FOR_EACH (var, changed)
        if (marks & ~marks_of_variable(s->variance, var) &&
            (mentions(branch->value, var) || is_mentioned_outside(s->whole, branch, var)))
            hand_on(s, var, marks);
}

void spread_marks(Variance *variance, Block block) {
    Spreading s = {variance, block, true};
    Block all = all_statements(block);
    while (s.has_grown) {
        s.has_grown = false;
        FOR_EACH (stmt, all)
            if (stmt->kind == STMT_ASSIGN)
                hand_on(&s, root_variable(stmt->target),
                        marks_of(variance, stmt->value) | marks_of(variance, stmt->target));
            else if (stmt->kind == STMT_IF)
                spread_from_condition(&s, stmt);
    }
}

static bool varies_within(const Variance *variance, Block block, bool is_under_varying_if) {
    FOR_EACH (stmt, block) {
        bool varies = (stmt->kind == STMT_IF || stmt->kind == STMT_LOOP) && axes_of(variance, stmt->value);
        if (stmt->kind == STMT_BREAK ? is_under_varying_if : stmt->kind == STMT_LOOP && varies)
            return true;
        bool is_under = stmt->kind == STMT_IF && (varies || is_under_varying_if);
        if (varies_within(variance, stmt->body, is_under) || varies_within(variance, stmt->other, is_under))
            return true;
    }
    return false;
}

bool has_varying_loop(const Variance *variance, Block block) { return varies_within(variance, block, false); }
