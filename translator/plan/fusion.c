/* Neighbouring loops over the same range become one more nest, which passes over their common arrays once. Its own
 * proof shows that no iteration touches what another does, and so that the order between the loops cannot matter.
 * Where its tests fail, or the CPU is not the device, the loops' own nests run. */
#include "base/scan.h"
#include "passes/passes.h"
#include "plan/planner.h"

enum { MOST_LOOPS = 4 };

/* `start; while (test) { pass; step }`, with `start` setting only the counter. */
typedef struct {
    Block start, pass;
    const Stmt *loop;
    const Var *counter;
} Sweep;

static int written_boxes(const Nest *nest) {
    int count = 0;
    FOR_EACH (box, nest->footprint.boxes)
        count += box->access->is_write;
    return count;
}

/* An exclusive store's value reaches the next iteration, as it must within one loop but not from a later loop. */
static bool is_plain_nest(const Nest *nest) {
    if (!nest || !nest->is_straight || nest->parallel.count != 1 || nest->parallel.items[0]->stmt->is_asserted ||
        nest->survey || nest->bins.count || find_stmt(nest->kernel.iteration->body, STMT_DEVICE))
        return false;
    FOR_EACH (box, nest->footprint.boxes)
        if (box->is_scanned || !has_bounds(box) || box->access->is_exclusive ||
            (box->access->is_on_host && box->access->is_write))
            return false;
    return true;
}

/* A store to one place would be taken for a temporary, once a later loop that reads it had joined. */
static bool only_stores_by(Block pass, const Var *counter) {
    VarList declared = declared_variables(pass);
    Block all = all_statements(pass);
    FOR_EACH (stmt, all) {
        const Var *root = stmt->target ? root_variable(stmt->target) : NULL;
        bool is_outer_part = root && is_aggregate(root->type) && !CONTAINS(declared, root);
        if (root == counter || ((is_store(stmt) || is_outer_part) && !mentions(stmt->target, counter)))
            return false;
    }
    return true;
}

static bool find_sweep(const Step *step, Sweep *sweep) {
    Block code =
        is_plain_nest(step->nest) && step->outline->is_spliceable ? normalise(step->outline->ir->body) : (Block){0};
    if (code.count < 2 || code.count > 3)
        return false;
    const Stmt *loop = LAST(code), *first = code.items[code.count - 2];
    if (first->kind != STMT_ASSIGN || first->target->kind != EXPR_VARIABLE || loop->other.count || !loop->body.count)
        return false;
    *sweep =
        (Sweep){{code.items, code.count - 1, 0}, {loop->body.items, loop->body.count - 1, 0}, loop, first->target->var};
    const Stmt *last = LAST(loop->body);
    bool is_declared = code.items[0]->kind == STMT_DECLARE && code.items[0]->target->var == sweep->counter;
    return (code.count == 2 || is_declared) && last->kind == STMT_ASSIGN && same_expr(last->target, first->target) &&
           !has_expr(first->value, EXPR_DEREF) && !has_expr(loop->value, EXPR_DEREF) &&
           !has_expr(last->value, EXPR_DEREF) && !mentions(first->value, sweep->counter) &&
           only_stores_by(sweep->pass, sweep->counter);
}

static bool are_adjacent(const Step *a, const Step *b) {
    TextRange first = a->outline->text, second = b->outline->text;
    return first.file && first.file == second.file && skip_blank(first.file->bytes, first.end) == second.begin;
}

static Block whole_of(Sweep sweep) {
    Block code = {0};
    append_block(&code, sweep.start);
    PUSH(code, sweep.loop);
    return code;
}

static bool changes_a_scalar_of(Sweep a, Sweep b) {
    VarList changed = changed_variables(a.pass), mentioned = mentioned_variables(whole_of(b));
    FOR_EACH (var, changed)
        if (var->type->kind != TYPE_ARRAY && CONTAINS(mentioned, var))
            return true;
    return false;
}

static bool share_an_array(const Nest *a, const Nest *b) {
    FOR_EACH (first, a->footprint.boxes)
        FOR_EACH (second, b->footprint.boxes)
            if (!first->access->is_on_host && !second->access->is_on_host && equal(first->name, second->name))
                return true;
    return false;
}

static bool join_sweep(Sweep *a, Sweep b) {
    if (a->start.count != b.start.count || a->counter->type != b.counter->type ||
        (a->start.count == 1 && a->counter != b.counter) || changes_a_scalar_of(*a, b) || changes_a_scalar_of(b, *a))
        return false;
    Table same = {0};
    map_set(&same, b.counter, variable(a->counter));
    const Stmt *next = substitute(&same, block_of(b.loop)).items[0];
    if (!same_expr(LAST(a->start)->value, LAST(b.start)->value) || !same_expr(a->loop->value, next->value) ||
        !same_expr(LAST(a->loop->body)->value, LAST(next->body)->value))
        return false;
    Stmt *loop = copy_stmt(a->loop);
    loop->body = (Block){0};
    append_block(&loop->body, a->pass);
    append_block(&loop->body, next->body);
    a->loop = loop;
    a->pass = (Block){loop->body.items, loop->body.count - 1, 0};
    return true;
}

/* Nothing is said of an attempt that the user did not ask for. */
static Nest *plan_quietly(Planner *p, Sweep sweep, const Step *last) {
    Diagnostics *diagnostics = p->diagnostics;
    int refusals = p->plan->refusals.count;
    p->diagnostics = NEW(Diagnostics, .is_silent = true);
    Nest *nest = plan_nest(p, whole_of(sweep), surroundings_of(p, last->outline), &(Obstacle){0});
    p->diagnostics = diagnostics;
    p->plan->refusals.count = refusals;
    return nest;
}

/* Returns how many steps it has dealt with. */
static int fuse_from(Planner *p, Step **steps, int count) {
    Sweep all, next;
    const Nest *so_far = steps[0]->nest;
    if (count < 2 || !steps[1]->nest || !find_sweep(steps[0], &all))
        return 1;
    for (int i = 1; i < count && i < MOST_LOOPS; i++) {
        const Nest *own = steps[i]->nest;
        if (!are_adjacent(steps[i - 1], steps[i]) || !find_sweep(steps[i], &next) || !share_an_array(so_far, own) ||
            !join_sweep(&all, next))
            break;
        Nest *nest = plan_quietly(p, all, steps[i]);
        if (!is_plain_nest(nest) || written_boxes(nest) != written_boxes(so_far) + written_boxes(own) ||
            nest->folds.count != so_far->folds.count + own->folds.count)
            break;
        nest->name = format("%s_fused", steps[0]->nest->name);
        nest->fused_loops = i + 1;
        so_far = steps[0]->fused = nest;
    }
    return steps[0]->fused ? steps[0]->fused->fused_loops : 1;
}

void fuse_neighbours(Planner *p, Step *step) {
    if (p->plan->options.check || p->function->source->has_jumps)
        return;
    for (int i = 0; i < step->children.count;)
        i += fuse_from(p, step->children.items + i, step->children.count - i);
    FOR_EACH (child, step->children)
        fuse_neighbours(p, child);
}
