#include "schedules/slopes.h"

#include "lanes/prepare.h"
#include "schedules/variance.h"

enum { LONGEST_VALUE = 64, NEAR_BYTES = 32 };

static Table values_of_temporaries(Block block, const Table *definitions) {
    Table values = {0};
    Block all = all_statements(block);
    FOR_EACH (stmt, all) {
        if (!sets_variable(stmt) || !is_whole_number(stmt->target->type) || !is_harmless(stmt->value) ||
            definitions_of(definitions, stmt->target->var) != 1)
            continue;
        const Expr *value = substitute_in_expr(&values, stmt->value);
        if (all_subexpressions(value).count <= LONGEST_VALUE)
            map_set(&values, stmt->target->var, value);
    }
    return values;
}

Slopes slopes_in_loop(const Counting *counting, const Table *definitions) {
    Slopes slopes = {values_of_temporaries(counting->pass, definitions), .unknown = changed_variables(counting->pass)};
    FOR_EACH (stepper, counting->steppers)
        if (stepper.may_wrap)
            PUSH(slopes.unknown, stepper.var);
        else
            map_set(&slopes.steps, stepper.var, stepper.step);
    return slopes;
}

Slopes slopes_along(const Function *function, const Var *counter) {
    Table definitions = count_definitions(function->body, interface_of(function));
    Slopes slopes = {values_of_temporaries(function->body, &definitions), .is_guess = true};
    map_set(&slopes.steps, counter, number(1));
    Variance variance = {0};
    mark_variable(&variance, counter, 1);
    spread_marks(&variance, function->body);
    VarList changed = changed_variables(function->body);
    FOR_EACH (var, changed)
        if (marks_of(&variance, variable(var)))
            PUSH(slopes.unknown, var);
    return slopes;
}

Table steady_values(const Function *function) {
    Table definitions = count_definitions(function->body, (VarList){0}), steady = {0};
    Table values = values_of_temporaries(function->body, &definitions);
    VarList changed = changed_variables(function->body), unsteady = {0};
    FOR_EACH (var, changed)
        if (definitions_of(&definitions, var) > 1)
            PUSH(unsteady, var);
    FOR_EACH (var, changed)
        if (map_get(&values, var) && !mentions_any(map_get(&values, var), unsteady))
            map_set(&steady, var, map_get(&values, var));
    return steady;
}

const Expr *spelled_out(const Slopes *slopes, const Expr *value) { return substitute_in_expr(&slopes->values, value); }

static const Expr *slope(const Slopes *slopes, const Expr *value);

static const Expr *scaled(const Expr *step, const Expr *factor) {
    if (!step || is_constant(step, 0))
        return step;
    return is_constant(step, 1) ? as_i64(factor) : wrapping(OP_MULTIPLY, step, as_i64(factor));
}

static const Expr *summed(Op op, const Expr *a, const Expr *b) {
    if (!a || !b)
        return NULL;
    return op == OP_ADD && is_constant(a, 0) ? b : wrapping(op, a, b);
}

static bool stands_still(const Slopes *slopes, const Expr *value) {
    FOR_EACH (each, value->operands)
        if (!stands_still(slopes, each))
            return false;
    return value->kind != EXPR_VARIABLE ||
           !(map_get(&slopes->steps, value->var) || CONTAINS(slopes->unknown, value->var));
}

static const Expr *slope_of_binary(const Slopes *slopes, const Expr *value) {
    const Expr *left = operand(value, 0), *right = operand(value, 1);
    if (value->op == OP_ADD || value->op == OP_SUBTRACT)
        return summed(value->op, slope(slopes, left), slope(slopes, right));
    if (value->op == OP_MULTIPLY && stands_still(slopes, left))
        return scaled(slope(slopes, right), left);
    return value->op == OP_MULTIPLY && stands_still(slopes, right) ? scaled(slope(slopes, left), right) : NULL;
}

/* Signed arithmetic never overflows, and that of 64 bits wraps as addresses do. */
static bool is_linear_in_operands(const Slopes *slopes, const Expr *value) {
    if (!is_whole_number(value->type) || !is_whole_number(operand(value, 0)->type))
        return false;
    if (value->kind == EXPR_CONVERT)
        return slopes->is_guess || value->type->size == 8;
    return slopes->is_guess || value->type->is_signed || value->type->size == 8;
}

static const Expr *slope(const Slopes *slopes, const Expr *value) {
    if (stands_still(slopes, value))
        return number(0);
    if (value->kind == EXPR_VARIABLE)
        return map_get(&slopes->steps, value->var);
    if (!is_linear_in_operands(slopes, value))
        return NULL;
    if (value->kind == EXPR_OFFSET)
        return summed(OP_ADD, slope(slopes, operand(value, 0)),
                      scaled(slope(slopes, operand(value, 1)), number(value->integer)));
    if (value->kind == EXPR_CONVERT)
        return slope(slopes, operand(value, 0));
    return value->kind == EXPR_BINARY ? slope_of_binary(slopes, value) : NULL;
}

const Expr *slope_of(const Slopes *slopes, const Expr *value) { return slope(slopes, spelled_out(slopes, value)); }

static bool is_near(const Expr *step) {
    return step && step->kind == EXPR_CONSTANT && step->integer >= -NEAR_BYTES && step->integer <= NEAR_BYTES;
}

bool moves_to_neighbour(const Slopes *slopes, const Expr *access) {
    const Expr *step = slope_of(slopes, operand(access, 0));
    return is_near(step) && step->integer != 0;
}

bool moves_far(const Slopes *slopes, const Expr *access) { return !is_near(slope_of(slopes, operand(access, 0))); }
