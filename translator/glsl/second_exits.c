/* lavapipe 22 goes on computing a loop's values for the threads that have left it: their loads then give zero, and
 * their variables may have moved on. A value is kept from that only where several ways out of the loop meet. So a loop
 * that does any work before its first exit gets a second one at its top, which is never taken. */
#include "glsl/module.h"
#include "ir/walk.h"
#include "kiln/abi.h"

static bool may_load(const Expr *test) {
    ExprList all = all_subexpressions(test);
    FOR_EACH (expr, all)
        if (expr->kind == EXPR_DEREF || expr->kind == EXPR_CALL || expr->kind == EXPR_ELEMENT ||
            (expr->kind == EXPR_VARIABLE && expr->var->storage == STORAGE_SHARED))
            return true;
    return false;
}

/* As `i < n` does. Of another test, the driver may find that it always holds. */
static bool tests_counter(const Stmt *loop) {
    const Expr *test = loop->value;
    if (test->kind != EXPR_BINARY || test->op != OP_LESS || operand(test, 0)->kind != EXPR_VARIABLE)
        return false;
    VarList changed = changed_variables(loop->body);
    return CONTAINS(changed, operand(test, 0)->var);
}

static bool starts_with_exit(const Stmt *loop) {
    return !loop->other.count && !may_load(loop->value) && (!has_own_break(loop->body) || tests_counter(loop));
}

const char *second_exit_text(Module *m, const Stmt *loop) {
    const char *name = NULL;
    if (starts_with_exit(loop))
        return NULL;
    if (claim_name(m, "kiln_second_exits", &name))
        text_line(&m->globals, "layout(constant_id = %d) const bool %s = false;", KILN_RT_SPEC_SECOND_EXITS, name);
    /* Each its own, or the driver would know from an outer loop's that it does not hold. */
    return format("%s && kiln_items == 0x%xu", name, 0x80000000u + m->second_exits++);
}
