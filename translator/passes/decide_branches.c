/* Inlining and forwarding leave conditions that are constants. A branch with a label in it may still be jumped into. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

static bool has_label(Block block) {
    FOR_EACH (stmt, block)
        if (stmt->is_label || has_label(stmt->body) || has_label(stmt->other))
            return true;
    return false;
}

static void decide_branch(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)context, (void)original;
    if (stmt->kind == STMT_IF && stmt->value->kind == EXPR_CONSTANT && !has_label(block_of(stmt)))
        append_block(out, stmt->value->integer ? stmt->body : stmt->other);
    else
        PUSH(*out, stmt);
}

Block decide_branches(Block block) { return rewrite_block(&(Rewriter){NULL, NULL, decide_branch}, block); }
