/* A grid kernel may be a whole program, whose variables at file scope point at each other and change all the time.
 * Following their values would rest on tests that fail at the call. So such a kernel takes those objects whole, and
 * looks up the pointers that it finds in them. */
#include "plan/grid.h"

static const Var *address_of_object(const Expr *pointer) {
    const Expr *root = root_pointer(pointer);
    return root->kind == EXPR_VARIABLE && root->var->object ? root->var : NULL;
}

static bool stores_pointer_in_object(Block code) {
    Block all = all_statements(code);
    FOR_EACH (stmt, all)
        if (is_store(stmt) && stmt->target->type->holds_pointers && address_of_object(operand(stmt->target, 0)))
            return true;
    return false;
}

/* Notes the objects whose address is used for more than an access. */
static void find_escapes(const Expr *expr, bool is_accessed, Table *shaky) {
    if (expr->kind == EXPR_VARIABLE && expr->var->object && !is_accessed)
        map_set(shaky, expr->var->object, expr);
    FOR_EACH (each, expr->operands)
        find_escapes(each, each_at == 0 && (expr->kind == EXPR_DEREF || (expr->kind == EXPR_OFFSET && is_accessed)),
                     shaky);
}

static void note_changes(const Stmt *stmt, Table *shaky) {
    ExprList own = own_expressions(stmt);
    FOR_EACH (expr, own) {
        find_escapes(expr, false, shaky);
        bool is_written = expr->kind == EXPR_DEREF && (expr == stmt->target || expr->is_atomic);
        if (is_written && address_of_object(operand(expr, 0)))
            map_set(shaky, address_of_object(operand(expr, 0))->object, expr);
    }
}

static void note_targets(Block code, Table *shaky) {
    VarList objects = {0}, mentioned = mentioned_variables(code);
    FOR_EACH (var, mentioned)
        if (var->object)
            PUSH(objects, var->object);
    FOR_EACH (object, objects)
        FOR_EACH (target, object->targets) {
            if (!object->never_changes || !target->is_function)
                map_set(shaky, object, object);
            map_set(shaky, target, target);
            ADD_ONCE(objects, target);
        }
}

void find_tangles(Subject *subject, bool is_program) {
    if (!is_program && !stores_pointer_in_object(subject->code))
        return;
    Block all = all_statements(subject->code);
    FOR_EACH (stmt, all)
        note_changes(stmt, &subject->blurred);
    note_targets(subject->code, &subject->blurred);
}
