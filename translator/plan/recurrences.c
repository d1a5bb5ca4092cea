/* Two folds that people write with no variable for the running value. Each is rewritten to have one. */
#include "plan/planner.h"

typedef struct {
    const Expr *load; /* becomes `running` */
    const Stmt *stmt; /* and this is followed by `running = update` */
    const Expr *update;
    const Var *running;
} Forward;

static const Expr *read_running(void *context, const Expr *expr, const Expr *original) {
    const Forward *f = context;
    return original == f->load ? at(expr->span, variable(f->running)) : expr;
}

static void keep_running(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    Forward *f = context;
    if (original != f->stmt) {
        PUSH(*out, stmt);
    } else if (f->update) {
        PUSH(*out, assign(variable(f->running), f->update));
        PUSH(*out, stmt);
    } else {
        PUSH(*out, assign(at(stmt->span, variable(f->running)), stmt->value));
        PUSH(*out, assign(stmt->target, variable(f->running)));
        f->update = stmt->target;
    }
}

static void apply(Candidate *c, Forward *f) {
    f->running = new_var(f->load->name ? f->load->name : "running", f->load->type, f->load->span);
    PUSH(c->subject.prologue, declare(f->running));
    PUSH(c->subject.prologue, assign(variable(f->running), f->load));
    c->subject.code = rewrite_block(&(Rewriter){f, read_running, keep_running}, c->subject.code);
    c->loop = c->subject.code.items[0];
}

/* Whether the expression has, where the loop starts, the value that it has in the first pass at `stmt`. */
static bool is_known_at_start(const Candidate *c, const Expr *expr, const Stmt *stmt) {
    int position = INDEX_OF(c->loop->body, stmt);
    VarList changed = changed_variables((Block){c->loop->body.items, position < 0 ? 0 : position, 0});
    FOR_EACH (var, changed)
        if (mentions(expr, var))
            return false;
    return position >= 0 && !c->loop->other.count;
}

/* x[i] += x[i - 1] */
static bool rewrite_previous_element(Candidate *c, const Access *write, const Access *read) {
    const Loop *loop = c->run->root->children.items[0];
    const Poly *step = NULL, *start = NULL;
    if (read->is_write || !write->base || read->base != write->base || write->base->loop || read->expr->type != write->expr->type ||
        is_aggregate(read->expr->type) || read->position > write->position || !CONTAINS(c->loop->body, write->stmt) ||
        !is_known_at_start(c, operand(read->expr, 0), read->stmt))
        return false;
    split_by_atom(write->offset, sole_atom(loop->counter), &step, &start);
    if (step->loop || start->loop || read->offset != minus(write->offset, step))
        return false;
    Forward f = {.load = read->expr, .stmt = write->stmt};
    apply(c, &f);
    PUSH(c->exclusive, f.update);
    return true;
}

/* if (x[i] < x[best]) best = i; */
static bool rewrite_best_position(Candidate *c, const Var *best) {
    Block all = all_statements(c->loop->body), sets = {0};
    FOR_EACH (stmt, all)
        if (stmt->target && root_variable(stmt->target) == best)
            PUSH(sets, stmt);
    FOR_EACH (stmt, all) {
        const Expr *test = stmt->value;
        if (sets.count != 1 || stmt->kind != STMT_IF || !CONTAINS(stmt->body, sets.items[0]) || test->kind != EXPR_BINARY ||
            !is_comparison(test->op) || has_store(c->subject.code) || changed_variables(stmt->body).count != 1)
            continue;
        int own = mentions(operand(test, 0), best) ? 0 : 1;
        Table next = {0};
        map_set(&next, best, sets.items[0]->value);
        VarList changed = changed_variables(c->subject.code);
        bool depends_on_more = mentions(operand(test, !own), best);
        FOR_EACH (var, changed)
            depends_on_more |= var != best && mentions(operand(test, own), var);
        if (depends_on_more || !same_expr(substitute_in_expr(&next, operand(test, own)), operand(test, !own)))
            continue;
        apply(c, &(Forward){.load = operand(test, own), .stmt = sets.items[0], .update = operand(test, !own)});
        return true;
    }
    return false;
}

bool rewrite_recurrence(Candidate *c) {
    if (c->obstacle.carried)
        return !is_aggregate(c->obstacle.carried->type) && rewrite_best_position(c, c->obstacle.carried);
    return c->obstacle.write && rewrite_previous_element(c, c->obstacle.write, c->obstacle.other);
}
