#include "lanes/counting.h"

#include "lanes/prepare.h"

#include <stdlib.h>

static bool is_variable(const Expr *expr, const Var *var) { return expr->kind == EXPR_VARIABLE && expr->var == var; }

static const Expr *step_of(const Stmt *stmt) {
    const Var *var = stmt->target->var;
    const Expr *value = stmt->value;
    if (value->kind == EXPR_OFFSET && is_variable(operand(value, 0), var))
        return wrapping(OP_MULTIPLY, as_i64(operand(value, 1)), number(value->integer));
    if (value->kind != EXPR_BINARY || var->type->kind != TYPE_INTEGER)
        return NULL;
    int own = is_variable(operand(value, 0), var) ? 0 : 1;
    if (!is_variable(operand(value, own), var) || (value->op != OP_ADD && (value->op != OP_SUBTRACT || own == 1)))
        return NULL;
    const Expr *step = as_i64(convert(operand(value, !own), integer_type(var->type->size, true)));
    return value->op == OP_ADD ? step : wrapping(OP_SUBTRACT, number(0), step);
}

/* What follows a step reads the stepped value in place of the variable. */
static void find_steppers(const Stmt *loop, Counting *counting) {
    Table definitions = count_definitions(loop->body, addressed_variables(loop->body)), stepped = {0};
    VarList changed = changed_variables(loop->body);
    FOR_EACH (stmt, loop->body) {
        const Var *var = sets_variable(stmt) ? stmt->target->var : NULL;
        const Expr *step = var && definitions_of(&definitions, var) == 1 ? step_of(stmt) : NULL;
        if (step && is_harmless(step) && !mentions_any(step, changed)) {
            PUSH(counting->steppers, (Stepper){var, step, var->type->size == 4 && !var->type->is_signed});
            map_set(&stepped, var, stmt->value);
        } else {
            append_block(&counting->pass, stepped.count ? substitute(&stepped, block_of(stmt)) : block_of(stmt));
        }
    }
}

static Stepper *tested_stepper(const Counting *counting, const Expr *side) {
    if (side->kind == EXPR_CONVERT && side->type->kind == TYPE_INTEGER && operand(side, 0)->type->is_signed &&
        side->type->size >= operand(side, 0)->type->size)
        side = operand(side, 0);
    for (int i = 0; i < counting->steppers.count; i++) {
        Stepper *stepper = &counting->steppers.items[i];
        if (is_variable(side, stepper->var) && stepper->step->kind == EXPR_CONSTANT && stepper->step->integer &&
            stepper->step->integer > INT32_MIN && stepper->step->integer < INT32_MAX)
            return stepper;
    }
    return NULL;
}

static bool ends_by_test(Op op, int side, const Stepper *counter) {
    int64_t step = counter->step->integer;
    bool is_unit = llabs(step) == 1, rises = (op == OP_LESS || op == OP_LESS_EQUAL) == (side == 0);
    if (op == OP_NOT_EQUAL)
        return (is_unit && !counter->may_wrap) || counter->var->type == pointer_type();
    return op != OP_EQUAL && rises == (step > 0) && (is_unit || !counter->may_wrap);
}

static const Expr *count_of(const Expr *test, int side, const Counting *counting) {
    const Type *wide = integer_type(8, false), *own = integer_type(operand(test, 0)->type->size, false);
    int64_t step = counting->counter.step->integer;
    const Expr *low = convert(operand(test, step > 0 ? side : !side), own),
               *high = convert(operand(test, step > 0 ? !side : side), own);
    const Expr *distance = convert(binary(OP_SUBTRACT, high, low), wide);
    int64_t rounding = llabs(step) - !counting->reaches_bound;
    distance = binary(OP_ADD, distance, integer_constant(wide, rounding));
    if (llabs(step) > 1)
        distance = binary(OP_DIVIDE, distance, integer_constant(wide, llabs(step)));
    return select_between(test, as_i64(distance), number(0));
}

bool count_passes(const Stmt *loop, Counting *counting) {
    const Expr *test = loop->value;
    *counting = (Counting){0};
    if (loop->other.count || has_own_break(loop->body) || test->kind != EXPR_BINARY || !is_comparison(test->op))
        return false;
    find_steppers(loop, counting);
    for (int side = 0; side < 2; side++) {
        Stepper *counter = tested_stepper(counting, operand(test, side));
        const Expr *bound = operand(test, !side);
        if (!counter || !ends_by_test(test->op, side, counter) || has_expr(bound, EXPR_DEREF) ||
            mentions_any(bound, changed_variables(loop->body)))
            continue;
        counter->may_wrap = false;
        counting->counter = *counter;
        counting->bound = bound;
        counting->reaches_bound = test->op == OP_LESS_EQUAL || test->op == OP_GREATER_EQUAL;
        counting->count = count_of(test, side, counting);
        return true;
    }
    return false;
}

int64_t constant_passes(Block block, int position) {
    const Stmt *loop = block.items[position];
    Counting counting;
    if (loop->kind != STMT_LOOP || !count_passes(loop, &counting))
        return -1;
    for (int i = position - 1; i >= 0; i--) {
        VarList changed = changed_variables(block_of(block.items[i]));
        if (!CONTAINS(changed, counting.counter.var))
            continue;
        if (!sets_variable(block.items[i]) || block.items[i]->value->kind != EXPR_CONSTANT)
            return -1;
        Table values = {0};
        map_set(&values, counting.counter.var, block.items[i]->value);
        const Expr *count = substitute_in_expr(&values, counting.count);
        return count->kind == EXPR_CONSTANT && count->integer >= 0 ? count->integer : -1;
    }
    return -1;
}

void add_steps(StepperList steppers, const Expr *passes, Block *out) {
    FOR_EACH (stepper, steppers) {
        const Expr *var = variable(stepper.var), *distance = wrapping(OP_MULTIPLY, passes, stepper.step);
        if (var->type == pointer_type())
            PUSH(*out, assign(var, offset(var, distance, 1)));
        else if (is_constant(passes, 1) && stepper.step->kind == EXPR_CONSTANT)
            PUSH(*out, assign(var, binary(OP_ADD, var, convert(distance, var->type))));
        else
            PUSH(*out, assign(var, wrapping(OP_ADD, var, convert(distance, var->type))));
    }
}
