/* `for (k = 0; k < 3; k++) sum[k] += ...` is three reductions, which shows once the loop is written out. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/counting_up.h"
#include "passes/passes.h"

enum { MOST_PASSES = 16, MOST_STATEMENTS = 256 };

/* For `counter = first;` and then `while (counter < end) { ...; counter = counter + 1; }`. */
static bool has_few_passes(const Stmt *start, const Stmt *loop, int64_t *first, int64_t *end) {
    const Expr *test = loop->value;
    if (test->kind != EXPR_BINARY || (test->op != OP_LESS && test->op != OP_LESS_EQUAL) ||
        operand(test, 1)->kind != EXPR_CONSTANT || !counts_up_from_constant(start, loop) ||
        !same_expr(operand(test, 0), start->target) || find_stmt(loop->body, STMT_BREAK))
        return false;
    *first = start->value->integer;
    *end = operand(test, 1)->integer;
    if (*end <= *first || *end > MOST_PASSES)
        return false;
    *end += test->op == OP_LESS_EQUAL;
    return (*end - *first) * all_statements(loop->body).count <= MOST_STATEMENTS;
}

static bool stores_by_counter_alone(const Stmt *loop, const Var *counter, VarList changed) {
    Block all = all_statements(loop->body);
    FOR_EACH (stmt, all) {
        bool is_alone = is_store(stmt) && mentions(stmt->target, counter) && !has_expr(stmt->target, EXPR_ADDRESS);
        FOR_EACH (var, changed)
            is_alone = is_alone && (var == counter || !mentions(stmt->target, var));
        if (is_alone)
            return true;
    }
    return false;
}

static void unroll(void *changed, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    int64_t first = 0, end = 0;
    if (stmt->kind != STMT_LOOP || !out->count || !has_few_passes(LAST(*out), stmt, &first, &end) ||
        !stores_by_counter_alone(stmt, LAST(*out)->target->var, *(VarList *)changed)) {
        PUSH(*out, stmt);
        return;
    }
    const Expr *counter = LAST(*out)->target;
    for (int64_t pass = first; pass < end; pass++) {
        Table values = {0};
        map_set(&values, counter->var, integer_constant(counter->type, pass));
        append_block(out, substitute(&values, (Block){stmt->body.items, stmt->body.count - 1, 0}));
    }
    PUSH(*out, assign(counter, integer_constant(counter->type, end)));
}

/* Of the short loops that are nested straight in each other, as for `sum[k][l] += ...`. */
static void add_short_counters(VarList *counters, Block block) {
    FOR_EACH (stmt, block) {
        int64_t first = 0, end = 0;
        if (stmt->kind == STMT_LOOP && stmt_at > 0 && has_few_passes(block.items[stmt_at - 1], stmt, &first, &end)) {
            PUSH(*counters, block.items[stmt_at - 1]->target->var);
            add_short_counters(counters, stmt->body);
        }
    }
}

const Stmt *unroll_accumulators(const Stmt *loop) {
    VarList all = changed_variables(block_of(loop)), changed = {0}, short_counters = {0};
    add_short_counters(&short_counters, loop->body);
    FOR_EACH (var, all)
        if (!CONTAINS(short_counters, var))
            PUSH(changed, var);
    Stmt *copy = copy_stmt(loop);
    copy->body = rewrite_block(&(Rewriter){&changed, NULL, unroll}, loop->body);
    return copy;
}
