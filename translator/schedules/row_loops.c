#include "schedules/row_loops.h"

#include "ir/liveness.h"
#include "lanes/aliasing.h"
#include "lanes/prepare.h"

bool is_order_sensitive(const Fold *fold) {
    return (fold->kind == FOLD_TAKE || fold->kind == FOLD_KEEP) && fold->var->type->kind == TYPE_FLOAT;
}

static bool can_be_dealt_out(const Plan *plan, const Fold *fold, const Stmt *loop) {
    const Type *type = fold->var->type;
    if (fold->kind == FOLD_NONE || fold->kind == FOLD_LAST || fold->is_scan || fold->speculated.count ||
        type->size < 4 || type == pointer_type())
        return false;
    if (fold->kind == FOLD_OPERATOR)
        return fold->op != OP_AND && fold->op != OP_OR && !(type->kind == TYPE_FLOAT && plan->options.ordered_sums);
    return !is_order_sensitive(fold) || !has_store(loop->body); /* it may have to run again */
}

static bool is_stepper(const Counting *counting, const Var *var) {
    FOR_EACH (stepper, counting->steppers)
        if (stepper.var == var)
            return true;
    return false;
}

static bool find_folds(const Plan *plan, const Function *function, const Stmt *loop, RowLoop *row) {
    VarList changed = changed_variables(loop->body), carried = carried_variables(loop), lasting = {0};
    FOR_EACH (var, changed)
        if (!is_stepper(&row->counting, var) &&
            (CONTAINS(carried, var) || is_live_after_stmt(function->body, loop, var)))
            PUSH(lasting, var);
    FOR_EACH (var, lasting) {
        VarList others = {0};
        FOR_EACH (other, lasting)
            if (other != var)
                PUSH(others, other);
        PUSH(row->folds, find_fold(row->counting.pass, var, others));
        if (!can_be_dealt_out(plan, &LAST(row->folds), loop))
            return false;
    }
    return true;
}

static bool have_same_offsets(const Expr *a, const Expr *b) {
    if (a->kind != EXPR_OFFSET || b->kind != EXPR_OFFSET)
        return a->kind == EXPR_VARIABLE && b->kind == EXPR_VARIABLE && a->var->storage == STORAGE_ARGUMENT &&
               b->var->storage == STORAGE_ARGUMENT;
    return a->integer == b->integer && same_expr(operand(a, 1), operand(b, 1)) &&
           have_same_offsets(operand(a, 0), operand(b, 0));
}

static const Expr *full_address(const RowLoop *row, const Expr *access) {
    return substitute_in_expr(&row->surroundings, spelled_out(&row->slopes, operand(access, 0)));
}

/* Whether two accesses can meet only in the same pass, given that the store moves on by `stride` bytes in each. */
static bool meet_only_in_a_pass(const Nest *nest, const RowLoop *row, const Expr *store, const Expr *other,
                                int64_t stride) {
    const Expr *first = full_address(row, store), *second = full_address(row, other);
    int64_t at_first = 0, at_second = 0;
    const Expr *first_base = without_constant_offset(first, &at_first),
               *second_base = without_constant_offset(second, &at_second);
    int64_t low = at_first < at_second ? at_first : at_second;
    bool share_an_element =
        at_first + store->type->size - low <= stride && at_second + other->type->size - low <= stride;
    if (same_expr(first_base, second_base))
        return share_an_element;
    return share_an_element && have_same_offsets(first, second) && are_apart_or_in_place(nest, store, other);
}

static bool are_passes_independent(const Nest *nest, const RowLoop *row) {
    ExprList stores = accesses_in(row->counting.pass, true), accesses = accesses_in(row->counting.pass, false);
    FOR_EACH (store, stores) {
        const Expr *step = slope_of(&row->slopes, operand(store, 0));
        if (!step || step->kind != EXPR_CONSTANT || step->integer < -INT32_MAX)
            return false;
        int64_t stride = step->integer < 0 ? -step->integer : step->integer;
        FOR_EACH (other, accesses)
            if (!meet_only_in_a_pass(nest, row, store, other, stride) &&
                (other == store || !are_kept_apart(nest, store, other)))
                return false;
    }
    return true;
}

bool examine_row_loop(const Plan *plan, const Nest *nest, const Function *function, const Stmt *loop, RowLoop *row) {
    *row = (RowLoop){.surroundings = steady_values(function)};
    if (!count_passes(loop, &row->counting))
        return false;
    Table definitions = count_definitions(function->body, interface_of(function));
    row->slopes = slopes_in_loop(&row->counting, &definitions);
    return find_folds(plan, function, loop, row) && are_passes_independent(nest, row);
}
