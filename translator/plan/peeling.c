/* Runs a loop's first iteration on the host, where only that one is special: `i ? out[i - 1] : 0`, or a minimum that
 * starts with `best < 0 ||`. */
#include "passes/counting_up.h"
#include "passes/passes.h"
#include "plan/regions.h"

typedef struct {
    const Expr *counter, *first;
    const Stmt *loop;
    const Expr *sentinel; /* a test that fails after the first iteration */
    bool has_changed;
} Peeling;

static const Expr *later_truth(const Peeling *p, const Expr *test) {
    bool is_bare = test->kind == EXPR_CONVERT && test->type == bool_type() && is_constant(p->first, 0);
    if (!(is_bare || (test->kind == EXPR_BINARY && is_comparison(test->op))) ||
        !same_expr(operand(test, 0), p->counter))
        return NULL;
    if (is_bare)
        return integer_constant(bool_type(), true);
    const Expr *limit = operand(test, 1);
    int64_t last_special = p->first->integer + (test->op == OP_LESS || test->op == OP_GREATER_EQUAL);
    if (!is_constant(limit, last_special))
        return NULL;
    return integer_constant(bool_type(),
                            test->op == OP_NOT_EQUAL || test->op == OP_GREATER || test->op == OP_GREATER_EQUAL);
}

static const Expr *simplified(void *context, const Expr *expr, const Expr *original) {
    Peeling *p = context;
    const Expr *known = original == p->sentinel ? zero_of(bool_type()) : later_truth(p, expr);
    p->has_changed |= known != NULL;
    return known ? known : expr;
}

/* In `if (best < 0 || ...) best = i;`, right in the body. */
static const Expr *find_sentinel(const Peeling *p) {
    FOR_EACH (stmt, p->loop->body) {
        const Expr *test = stmt->kind == STMT_IF && stmt->value->kind == EXPR_BINARY && stmt->value->op == OP_OR
                               ? operand(stmt->value, 0)
                               : NULL;
        if (!test || test->kind != EXPR_BINARY || operand(test, 0)->kind != EXPR_VARIABLE ||
            !operand(test, 0)->type->is_signed ||
            !((test->op == OP_LESS && is_constant(operand(test, 1), 0)) ||
              (test->op == OP_EQUAL && is_constant(operand(test, 1), -1))))
            continue;
        Block all = all_statements(p->loop->body);
        int sets = 0, sure_sets = 0;
        FOR_EACH (each, all) {
            bool is_set = each->target && root_variable(each->target) == operand(test, 0)->var;
            sets += is_set;
            sure_sets +=
                is_set && each->kind == STMT_ASSIGN && CONTAINS(stmt->body, each) && same_expr(each->value, p->counter);
        }
        if (sets == 1 && sure_sets == 1)
            return test;
    }
    return NULL;
}

Region *plan_peeling(Planner *planner, Block code, Surroundings around) {
    const Stmt *start = code.count > 1 ? code.items[code.count - 2] : NULL, *loop = LAST(code);
    if (!start || !counts_up_from_constant(start, loop) || addressed_variables(code).count ||
        is_in_memory(planner, start->target->var) || find_stmt(loop->body, STMT_LOOP))
        return NULL;
    Peeling p = {.counter = start->target, .first = start->value, .loop = loop};
    p.sentinel = find_sentinel(&p);
    if (p.sentinel && is_in_memory(planner, operand(p.sentinel, 0)->var))
        return NULL;
    Stmt *rest = copy_stmt(p.loop);
    rest->body = structure_jumps(rewrite_block(&(Rewriter){&p, simplified, NULL}, p.loop->body));
    if (!p.has_changed)
        return NULL;
    Block all = {0}, peeled = {0};
    append_block(&all, (Block){p.loop->body.items, p.loop->body.count - 1, 0});
    PUSH(all, assign(p.counter, integer_constant(p.counter->type, p.first->integer + 1)));
    PUSH(all, rest);
    append_block(&peeled, (Block){code.items, code.count - 1, 0});
    PUSH(peeled, if_else(p.loop->value, all, (Block){0}));
    Obstacle obstacle = {0};
    Region *region = region_of(planner, peeled, around, &obstacle);
    return obstacle.message ? NULL : region;
}
