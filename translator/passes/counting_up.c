#include "passes/counting_up.h"

#include "ir/build.h"
#include "ir/walk.h"

bool counts_up_from_constant(const Stmt *start, const Stmt *loop) {
    const Expr *counter = start->target;
    if (start->kind != STMT_ASSIGN || counter->kind != EXPR_VARIABLE || counter->type->kind != TYPE_INTEGER ||
        counter->type->size < 4 || counter->var->is_addressed || start->value->kind != EXPR_CONSTANT ||
        start->value->integer < 0 || loop->other.count || !loop->body.count)
        return false;
    const Stmt *step = LAST(loop->body);
    VarList changed = changed_variables((Block){loop->body.items, loop->body.count - 1, 0});
    return step->kind == STMT_ASSIGN && same_expr(step->target, counter) && !CONTAINS(changed, counter->var) &&
           same_expr(step->value, binary(OP_ADD, counter, integer_constant(counter->type, 1)));
}
