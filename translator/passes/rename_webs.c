/* Each assignment gets a variable of its own. Where paths meet, those that a later read may see become one again. */
#include "ir/build.h"
#include "ir/live_sets.h"
#include "ir/walk.h"
#include "passes/passes.h"

typedef struct {
    const LiveSets *live;
    Table parents; /* of the union-find */
    Table is_fixed;
} Webs;

/* The current variable for each original one, by its number. */
typedef const Var **Names;

static const Var *web_of(const Webs *w, const Var *var) {
    while (map_get(&w->parents, var))
        var = map_get(&w->parents, var);
    return var;
}

static Names copy_names(const Webs *w, Names names) {
    return (Names)duplicate((const void *)names, (size_t)(w->live->variables.count + 1) * sizeof(Var *));
}

/* `*into` may be null, where no path has come yet. */
static void meet(Webs *w, Names *into, Names names, LiveSet live) {
    if (!*into)
        *into = copy_names(w, names);
    FOR_EACH (var, w->live->variables) {
        if ((*into)[var_at] == names[var_at] || !is_in_live_set(w->live, live, var))
            continue;
        const Var *one = web_of(w, (*into)[var_at]), *other = web_of(w, names[var_at]);
        if (one != other)
            map_set(&w->parents, other, one);
    }
}

typedef struct {
    Webs *w;
    Names names, *at_exit;
    LiveSet live_at_exit;
} Walk;

static const Expr *renamed(void *context, const Expr *expr, const Expr *original) {
    (void)original;
    const Walk *walk = context;
    return expr->kind == EXPR_VARIABLE ? variable(walk->names[live_number(walk->w->live, expr->var)]) : expr;
}

static const Expr *rename_reads(Walk *walk, const Expr *expr) {
    return rewrite_expr(&(Rewriter){walk, renamed, NULL}, expr);
}

static Block rename_block(Walk *walk, Block block);

static void rename_if(Walk *walk, Stmt *stmt, LivePlace place) {
    stmt->value = rename_reads(walk, stmt->value);
    Walk other = *walk;
    other.names = copy_names(walk->w, walk->names);
    stmt->body = rename_block(walk, stmt->body);
    stmt->other = rename_block(&other, stmt->other);
    meet(walk->w, &walk->names, other.names, place.after);
}

static void rename_loop(Walk *walk, Stmt *stmt, LivePlace place) {
    Names at_exit = NULL;
    Walk inner = {walk->w, copy_names(walk->w, walk->names), &at_exit, place.after};
    stmt->other = rename_block(&inner, stmt->other);
    stmt->value = rename_reads(&inner, stmt->value);
    meet(walk->w, &at_exit, inner.names, place.after);
    stmt->body = rename_block(&inner, stmt->body);
    meet(walk->w, &walk->names, inner.names, place.aside);
    walk->names = at_exit;
}

static void rename_step(Walk *walk, Stmt *stmt) {
    stmt->value = rename_reads(walk, stmt->value);
    ExprList arguments = {0};
    FOR_EACH (argument, stmt->arguments)
        PUSH(arguments, rename_reads(walk, argument));
    stmt->arguments = arguments;
    const Var *var = stmt->target && stmt->target->kind == EXPR_VARIABLE ? stmt->target->var : NULL;
    if (var && !is_aggregate(var->type) && !map_get(&walk->w->is_fixed, var))
        walk->names[live_number(walk->w->live, var)] = duplicate(var, sizeof *var);
    stmt->target = rename_reads(walk, stmt->target);
}

static Block rename_block(Walk *walk, Block block) {
    Block out = {0};
    FOR_EACH (original, block) {
        LivePlace place = live_place(walk->w->live, original);
        Stmt *stmt = copy_stmt(original);
        if (stmt->kind == STMT_DECLARE && !is_in_live_set(walk->w->live, place.after, stmt->target->var))
            continue;
        if (stmt->kind == STMT_IF)
            rename_if(walk, stmt, place);
        else if (stmt->kind == STMT_LOOP)
            rename_loop(walk, stmt, place);
        else if (stmt->kind == STMT_BREAK)
            meet(walk->w, walk->at_exit, walk->names, walk->live_at_exit);
        else
            rename_step(walk, stmt);
        PUSH(out, stmt);
    }
    return out;
}

static const Expr *united(void *webs, const Expr *expr, const Expr *original) {
    (void)original;
    return expr->kind == EXPR_VARIABLE ? variable(web_of(webs, expr->var)) : expr;
}

Block rename_webs(Block block, VarList kept) {
    block = rewrite_block(&(Rewriter){0}, block); /* so that no statement stands in it twice */
    Webs w = {.live = find_live_sets(block, kept)};
    VarList addressed = addressed_variables(block);
    Names names = NEW_ARRAY(const Var *, w.live->variables.count + 1), at_exit = NULL;
    Block out = {0};
    FOR_EACH (var, w.live->variables) {
        names[var_at] = var;
        if (var->storage != STORAGE_LOCAL || CONTAINS(kept, var) || CONTAINS(addressed, var))
            map_set(&w.is_fixed, var, var);
        else if (is_in_live_set(w.live, w.live->at_start, var))
            PUSH(out, declare(var));
    }
    append_block(&out, rename_block(&(Walk){&w, names, &at_exit, w.live->at_start}, block));
    return rewrite_block(&(Rewriter){&w, united, NULL}, out);
}
