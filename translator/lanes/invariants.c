/* The C compiler cannot do this itself: it knows nothing of the tests at the call, and does not move a masked load. */
#include "lanes/invariants.h"

#include "lanes/counting.h"
#include "lanes/prepare.h"

typedef struct {
    const Nest *nest;
    Table definitions;
} Hoisting;

typedef struct {
    VarList changed;
    ExprList stores;
    bool has_hidden_effects;
    Block always, if_entered; /* what has been taken out */
} LoopFacts;

static bool stays_the_same(const Hoisting *h, const LoopFacts *facts, const Expr *value) {
    if (mentions_any(value, facts->changed))
        return false;
    if (value->kind != EXPR_DEREF)
        return true;
    FOR_EACH (store, facts->stores)
        if (!are_kept_apart(h->nest, store, value))
            return false;
    return !facts->has_hidden_effects;
}

static void forget_change(VarList *changed, const Var *var) {
    int position = INDEX_OF(*changed, var);
    changed->items[position] = changed->items[--changed->count];
}

/* Only what the first pass is sure to reach is taken. */
static Block take_invariants(const Hoisting *h, LoopFacts *facts, Block block, Block *taken) {
    Block left = {0};
    bool is_reached = true;
    FOR_EACH (stmt, block) {
        if (is_reached && sets_variable(stmt) && definitions_of(&h->definitions, stmt->target->var) == 1 &&
            stays_the_same(h, facts, stmt->value)) {
            PUSH(*taken, stmt);
            forget_change(&facts->changed, stmt->target->var);
        } else {
            PUSH(left, stmt);
        }
        is_reached &= !has_own_break(block_of(stmt)) && !find_stmt(block_of(stmt), STMT_DEVICE);
    }
    return left;
}

typedef struct {
    const Expr *place, *holder;
} Cell;

static const Expr *held(void *context, const Expr *expr, const Expr *original) {
    (void)original;
    const Cell *cell = context;
    return same_expr(expr, cell->place) ? cell->holder : expr;
}

static bool is_alone(const Nest *nest, const Expr *place, Block pass, VarList changed) {
    ExprList accesses = accesses_in(pass, false);
    FOR_EACH (other, accesses)
        if (!same_expr(other, place) && !are_kept_apart(nest, place, other) &&
            !(are_side_by_side(place, other) && !mentions_any(other, changed)))
            return false;
    return true;
}

/* For the pass of a loop that runs at least once and has no break. */
static Block hold_cells(const Nest *nest, Block pass, VarList changed, Block *before, Block *after) {
    if (has_hidden_effects(pass))
        return pass;
    for (int i = 0; i < pass.count; i++) {
        const Expr *place = is_store(pass.items[i]) ? pass.items[i]->target : NULL;
        if (!place || mentions_any(place, changed) || !is_alone(nest, place, pass, changed))
            continue;
        Cell cell = {place, variable(new_temporary("held", place->type, place->span))};
        changed.capacity = 0;
        PUSH(changed, cell.holder->var);
        PUSH(*before, assign(cell.holder, place));
        PUSH(*after, assign(place, cell.holder));
        pass = rewrite_block(&(Rewriter){&cell, held, NULL}, pass);
    }
    return pass;
}

/* The loop is the last statement of `out`. */
static void hoist_from_last(const Hoisting *h, Block *out) {
    bool is_entered = constant_passes(*out, out->count - 1) > 0;
    Stmt *loop = copy_stmt(out->items[--out->count]);
    Block whole = block_of(loop), after = {0};
    LoopFacts facts = {changed_variables(whole), accesses_in(whole, true), has_hidden_effects(whole), {0}, {0}};
    loop->other = take_invariants(h, &facts, loop->other, &facts.always);
    if (!loop->other.count) {
        loop->body = take_invariants(h, &facts, loop->body, &facts.if_entered);
        if (!loop->is_independent && !has_own_break(loop->body))
            loop->body = hold_cells(h->nest, loop->body, facts.changed, &facts.if_entered, &after);
    }
    bool needs_guard = false;
    FOR_EACH (stmt, facts.if_entered)
        needs_guard |= !is_entered && !is_harmless(stmt->value);
    append_block(out, facts.always);
    PUSH(facts.if_entered, loop);
    append_block(&facts.if_entered, after);
    append_block(out, needs_guard ? block_of(only_if(loop->value, facts.if_entered)) : facts.if_entered);
}

static void hoist_from(void *hoisting, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    PUSH(*out, stmt);
    if (stmt->kind == STMT_LOOP)
        hoist_from_last(hoisting, out);
}

Block hoist_invariants(const Nest *nest, Block block, VarList kept) {
    return rewrite_block(&(Rewriter){&(Hoisting){nest, count_definitions(block, kept)}, NULL, hoist_from}, block);
}
