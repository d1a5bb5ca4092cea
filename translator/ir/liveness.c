#include "ir/liveness.h"

#include "ir/build.h"
#include "ir/walk.h"

typedef struct {
    const Var *var;
    const Stmt *watched;
    bool is_live_after_watched, is_live_at_break;
    Table live_labels;
} Liveness;

static bool place_reads(const Expr *place, const Var *var) {
    if (place->kind == EXPR_DEREF)
        return mentions(place, var);
    if (place->kind == EXPR_VARIABLE)
        return false;
    return (place->kind == EXPR_ELEMENT && mentions(operand(place, 1), var)) || place_reads(operand(place, 0), var);
}

static bool reads(const Stmt *stmt, const Var *var) {
    FOR_EACH (argument, stmt->arguments)
        if (mentions(argument, var))
            return true;
    return (stmt->value && mentions(stmt->value, var)) || (stmt->target && place_reads(stmt->target, var));
}

static bool before_block(Liveness *l, Block block, bool after);

static bool before_pass(Liveness *l, const Stmt *loop, bool at_top, bool after) {
    bool outer_break = l->is_live_at_break;
    l->is_live_at_break = after;
    bool at_test = before_block(l, loop->body, at_top) || after || reads(loop, l->var);
    at_top = before_block(l, loop->other, at_test);
    l->is_live_at_break = outer_break;
    return at_top;
}

/* One pass gives the answer. Only the watched statement needs a second, so deep nests do not take exponential time. */
static bool before_loop(Liveness *l, const Stmt *loop, bool after) {
    const Stmt *watched = l->watched;
    l->watched = NULL;
    bool at_top = before_pass(l, loop, false, after);
    l->watched = watched;
    return watched ? before_pass(l, loop, at_top, after) : at_top;
}

static bool before_stmt(Liveness *l, const Stmt *stmt, bool after) {
    switch (stmt->kind) {
    case STMT_LOOP: return before_loop(l, stmt, after);
    case STMT_BREAK: return l->is_live_at_break;
    case STMT_EXIT: return map_get(&l->live_labels, stmt->label);
    case STMT_BLOCK: map_set(&l->live_labels, stmt->label, after ? l : NULL); return before_block(l, stmt->body, after);
    case STMT_IF: {
        bool in_then = before_block(l, stmt->body, after), in_else = before_block(l, stmt->other, after);
        return in_then || in_else || reads(stmt, l->var);
    }
    case STMT_DECLARE:
    case STMT_ASSIGN:
    case STMT_UPDATE:
    case STMT_CALL:
    case STMT_EXTENT:
    case STMT_DEVICE:
    case STMT_OPAQUE: break;
    }
    bool replaces = stmt->target && stmt->target->kind == EXPR_VARIABLE && stmt->target->var == l->var;
    return reads(stmt, l->var) || (after && !replaces);
}

static bool before_block(Liveness *l, Block block, bool after) {
    FOR_EACH_REVERSED (stmt, block) {
        l->is_live_after_watched |= stmt == l->watched && after;
        after = before_stmt(l, stmt, after);
    }
    return after;
}

bool is_live_before(Block block, const Var *var, bool is_live_after) {
    return before_block(&(Liveness){.var = var, .is_live_at_break = is_live_after}, block, is_live_after);
}

bool is_live_after_stmt(Block body, const Stmt *stmt, const Var *var) {
    Liveness l = {.var = var, .watched = stmt};
    before_block(&l, body, false);
    return l.is_live_after_watched;
}

VarList carried_variables(const Stmt *loop) {
    Block pass = one_pass(loop);
    VarList changed = changed_variables(pass), declared = declared_variables(pass), carried = {0};
    FOR_EACH (var, changed)
        if (!CONTAINS(declared, var) && is_live_before(pass, var, false))
            PUSH(carried, var);
    return carried;
}
