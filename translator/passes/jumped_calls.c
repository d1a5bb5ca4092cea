#include "passes/jumped_calls.h"

#include "ir/build.h"
#include "ir/walk.h"

void call_by_jump(Callers *callers, Label *start, Span span, Block *out) {
    Label *back = NEW(Label, .reason = start->reason);
    const Expr *number = integer_constant(int32_type(), callers->returns.count + 1);
    PUSH(callers->returns,
         if_else(binary(OP_EQUAL, callers->return_to, number), block_of(go_to(back, span)), (Block){0}));
    PUSH(*out, assign(callers->return_to, number));
    PUSH(*out, go_to(start, span));
    PUSH(*out, label_here(back, span));
}

static void drop_promise(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)context, (void)original;
    if (stmt->kind != STMT_EXTENT)
        PUSH(*out, stmt);
}

Block without_promises(Block body) { return rewrite_block(&(Rewriter){NULL, NULL, drop_promise}, body); }
