/* A compiler does not merge masked or gathered loads, so what a statement loads again is reused here. */
#include "lanes/prepare.h"

typedef struct {
    const Expr *place, *value;
} Known;
typedef LIST(Known) KnownList;

/* What is still known after some or all of this code has run. */
static KnownList surviving(KnownList known, Block code) {
    KnownList kept = {0};
    if (!known.count)
        return kept;
    VarList changed = changed_variables(code);
    bool changes_memory = has_store(code) || has_hidden_effects(code);
    FOR_EACH (each, known)
        if (!(changes_memory && each.place->kind == EXPR_DEREF) && !mentions_any(each.place, changed) &&
            !mentions_any(each.value, changed))
            PUSH(kept, each);
    return kept;
}

static const Expr *separate(const Expr *expr, KnownList *known, Block *out);

static const Expr *separate_operands(const Expr *expr, KnownList *known, Block *out) {
    ExprList operands = {0};
    FOR_EACH (each, expr->operands)
        PUSH(operands, separate(each, known, out));
    return operands.count ? with_operands(expr, operands) : expr;
}

static const Expr *separate(const Expr *expr, KnownList *known, Block *out) {
    expr = separate_operands(expr, known, out);
    if (!is_load(expr) || is_aggregate(expr->type))
        return expr;
    FOR_EACH (each, *known)
        if (same_expr(each.place, expr))
            return each.value;
    const char *name = expr->kind == EXPR_DEREF ? expr->name : NULL;
    PUSH(*known, (Known){expr, define_temporary(out, name ? name : "loaded", expr)});
    return LAST(*known).value;
}

static Block separate_block(Block block, KnownList *known);

static void separate_in_control(Stmt *stmt, KnownList *known, Block *out) {
    if (stmt->kind == STMT_LOOP)
        *known = surviving(*known, block_of(stmt));
    else
        stmt->value = separate(stmt->value, known, out);
    KnownList in_other = *known, in_body = *known;
    in_other.capacity = in_body.capacity = 0;
    stmt->other = separate_block(stmt->other, &in_other);
    if (stmt->kind == STMT_LOOP)
        stmt->value = separate(stmt->value, &in_other, &stmt->other);
    stmt->body = separate_block(stmt->body, stmt->kind == STMT_LOOP ? &in_other : &in_body);
}

static Block separate_block(Block block, KnownList *known) {
    Block out = {0};
    FOR_EACH (original, block) {
        Stmt *stmt = copy_stmt(original);
        if (stmt->kind == STMT_IF || stmt->kind == STMT_LOOP) {
            separate_in_control(stmt, known, &out);
        } else if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_UPDATE) {
            stmt->value = separate(stmt->value, known, &out);
            stmt->target = separate_operands(stmt->target, known, &out);
            if (is_load(stmt->target))
                stmt->value = named(&out, "stored", stmt->value);
        }
        PUSH(out, stmt);
        *known = surviving(*known, block_of(stmt));
        if (stmt->kind == STMT_ASSIGN && is_load(stmt->target))
            PUSH(*known, (Known){stmt->target, stmt->value});
    }
    return out;
}

Block separate_loads(Block block) { return separate_block(block, &(KnownList){0}); }
