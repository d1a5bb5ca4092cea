/* lavapipe 22 goes on computing a loop's values for the threads that have left it, and their loads then give zero. A
 * value is kept from that only where several ways out of the loop meet. So a loop that may load before it is left
 * gets a second exit at its top, which is never taken. */
#include "glsl/module.h"
#include "ir/walk.h"
#include "kiln/abi.h"

/* Whether making the pass again, with the variables as they were at its start, could give other values. */
static bool may_load(Block block) {
    ExprList all = all_expressions(block);
    FOR_EACH (expr, all)
        if (expr->kind == EXPR_DEREF || expr->kind == EXPR_CALL ||
            (expr->kind == EXPR_ELEMENT && operand(expr, 1)->kind != EXPR_CONSTANT) ||
            (expr->kind == EXPR_VARIABLE && expr->var->storage == STORAGE_SHARED))
            return true;
    return find_stmt(block, STMT_DEVICE) != NULL;
}

/* Where a loop has other exits, the driver may find that its test always holds. */
static bool ends_only_at_plain_test(const Stmt *loop) {
    Stmt *test = copy_stmt(loop);
    test->body = (Block){0};
    return !has_own_break(loop->body) && !may_load(block_of(test));
}

const char *second_exit_text(Module *m, const Stmt *loop) {
    const char *name = NULL;
    if (ends_only_at_plain_test(loop) || !may_load(block_of(loop)))
        return NULL;
    if (claim_name(m, "kiln_second_exits", &name))
        text_line(&m->globals, "layout(constant_id = %d) const bool %s = false;", KILN_RT_SPEC_SECOND_EXITS, name);
    return format("%s && kiln_items >> 31 != 0u", name);
}
