/* Works on one iteration of collapsed loops, whose last two counters are a row and a column. */
#include "lanes/candidate.h"
#include "plan/assembly.h"

enum { SHORT_ROW = 7 };

typedef struct {
    const Loop *loop;
    const Var *counter;
} Level;

/* As in `k + m - 1`, where an overflow would be undefined. `k += 5u` may wrap around. */
static bool is_signed_step(const Expr *value, const Var *var) {
    if (value->kind != EXPR_BINARY)
        return value->kind == EXPR_VARIABLE && value->var == var;
    return ((value->op == OP_ADD || value->op == OP_SUBTRACT) && is_signed_step(operand(value, 0), var)) ||
           (value->op == OP_ADD && is_signed_step(operand(value, 1), var));
}

static bool never_wraps(const Loop *loop, const Var *var) {
    Block all = all_statements(block_of(loop->stmt));
    FOR_EACH (stmt, all)
        if (sets_variable(stmt) && stmt->target->var == var && !is_signed_step(stmt->value, var))
            return false;
    return var->type == int32_type() && induction_of(loop, var);
}

/* The plan moves an induction variable on in unsigned arithmetic, even one that cannot wrap around. */
static void keep_exact(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Level *level = context;
    const Var *counter = level->counter;
    bool advances = sets_variable(stmt) && stmt->value->kind == EXPR_CONVERT && mentions(stmt->value, counter) &&
                    mentions(stmt->value, stmt->target->var) && never_wraps(level->loop, stmt->target->var);
    Shape shape = advances ? shape_of(new_shapes(counter, number(0)), stmt->value) : (Shape){0};
    if (shape.kind == SHAPE_LINEAR) {
        const Expr *distance = wrapping(OP_MULTIPLY, variable(counter), number(shape.stride));
        stmt =
            assign(stmt->target, as_unwrapped(convert(wrapping(OP_ADD, as_i64(stmt->target), distance), int32_type())));
    }
    PUSH(*out, stmt);
}

static const Var *row_counter(const Function *iteration) {
    return iteration->parameters.items[iteration->parameters.count - 2];
}

Function *exact_iteration(const Nest *nest) {
    Function *iteration = duplicate(nest->kernel.iteration, sizeof *iteration);
    FOR_EACH (counter, iteration->parameters) {
        Level level = {nest->parallel.items[counter_at], counter};
        iteration->body = rewrite_block(&(Rewriter){&level, NULL, keep_exact}, iteration->body);
    }
    return iteration;
}

bool has_plain_rows(const Nest *nest) {
    return !nest->grid && nest->parallel.count > 1 && !nest->state && !nest->bins.count;
}

int short_row(const Nest *nest) {
    int64_t columns = 0;
    bool is_known = has_plain_rows(nest) && is_number(LAST(nest->parallel)->count, &columns) &&
                    !is_tail_tested(LAST(nest->parallel)->stmt);
    return is_known && columns > 0 && columns <= SHORT_ROW ? (int)columns : 0;
}

static const Stmt *counting_up(const Expr *counter, const Expr *end, Block body, bool is_independent) {
    PUSH(body, assign(counter, binary(OP_ADD, counter, number(1))));
    Stmt *loop = copy_stmt(loop_while(binary(OP_LESS, counter, end), body));
    loop->is_independent = is_independent;
    return loop;
}

Function *over_whole_rows(const Nest *nest) {
    const Function *iteration = exact_iteration(nest);
    Function *stretch = duplicate(nest->kernel.stretch, sizeof *stretch);
    const Var *row = row_counter(iteration);
    const Expr *column = variable(new_temporary("column", int64_type(), nest->span));
    Table values = {0};
    map_set(&values, LAST(iteration->parameters), column);
    Block pass = substitute(&values, iteration->body);
    Block whole_row = block_of(assign(column, number(0)));
    PUSH(whole_row, counting_up(column, number(short_row(nest)), pass, false));
    stretch->body = (Block){0};
    const Expr *end =
        define_temporary(&stretch->body, "end", binary(OP_ADD, variable(row), variable(LAST(stretch->parameters))));
    PUSH(stretch->body, counting_up(variable(row), end, whole_row, true));
    return stretch;
}
