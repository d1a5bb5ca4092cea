/* Chooses which loops of a nest run in parallel. The others keep their order inside each thread, even outer ones. */
#include "analysis/updates.h"
#include "ir/liveness.h"
#include "plan/planner.h"

enum { MOST_DIMENSIONS = 4, FEW_ITERATIONS = 32 };

bool is_tail_tested(const Stmt *loop) { return loop->other.count && !loop->body.count; }

static bool only_sets_variables(Block block) {
    return !has_store(block) && !find_stmt(block, STMT_LOOP) && !find_stmt(block, STMT_BREAK) &&
           !find_stmt(block, STMT_DEVICE);
}

static bool changes_a_fold(const Candidate *c, Block block) {
    VarList changed = changed_variables(block);
    FOR_EACH (var, changed)
        if (fold_of(c, var))
            return true;
    return false;
}

/* What stands around an inner loop is repeated for each of its passes. It would see a running value from within the
 * row, and would undo what an earlier pass has left in a variable that not every pass sets. */
static bool disturbs_a_fold(const Candidate *c, Block around, const Stmt *inner) {
    VarList mentioned = mentioned_variables(around), changed = changed_variables(around),
            changed_inside = changed_variables(block_of(inner));
    FOR_EACH (fold, c->folds) {
        if (fold.kind != FOLD_LAST ? CONTAINS(mentioned, fold.var)
                                   : CONTAINS(changed, fold.var) && CONTAINS(changed_inside, fold.var) &&
                                         is_live_before(one_pass(inner), fold.var, true) &&
                                         !is_live_before(one_pass(inner), fold.var, false))
            return true;
    }
    return false;
}

/* The host runs the test once more after the last pass, from the counters alone. */
static bool has_plain_test(const Candidate *c, const Stmt *loop) {
    ExprList all = all_expressions(loop->other);
    FOR_EACH (expr, all)
        if (expr->kind == EXPR_DEREF || expr->kind == EXPR_ADDRESS)
            return false;
    return only_sets_variables(loop->other) && !changes_a_fold(c, loop->other);
}

static bool only_steps_counters(const Loop *loop, Block block) {
    VarList changed = changed_variables(block), declared = declared_variables(block);
    FOR_EACH (var, changed)
        if (!induction_of(loop, var) && !CONTAINS(declared, var))
            return false;
    return only_sets_variables(block);
}

/* The one loop that makes up this one's body, but for assignments that every thread can repeat; else null. */
static Loop *sole_inner_loop(const Candidate *c, const Loop *loop) {
    Block body = loop->stmt->body;
    FOR_EACH (inner, loop->children) {
        int at = INDEX_OF(body, inner->stmt);
        if (at < 0 || loop->breaks)
            continue;
        Block before = {body.items, at, 0}, after = {body.items + at + 1, body.count - at - 1, 0};
        Block around = {0};
        append_block(&around, loop->stmt->other);
        append_block(&around, before);
        append_block(&around, after);
        if (only_sets_variables(before) && only_steps_counters(loop, after) && has_plain_test(c, loop->stmt) &&
            !disturbs_a_fold(c, around, inner->stmt))
            return inner;
    }
    return NULL;
}

static bool has_independent_variables(const Candidate *c, const Loop *loop) {
    Block pass = one_pass(loop->stmt);
    VarList carried = carried_variables(loop->stmt), declared = declared_variables(pass),
            addressed = addressed_variables(c->subject.code);
    FOR_EACH (var, carried) {
        const Induction *induction = induction_of(loop, var);
        const Fold *fold = fold_of(c, var);
        if (!(induction && !induction->step->loop) && !(fold && fold->kind != FOLD_LAST))
            return false;
    }
    FOR_EACH (var, addressed)
        if (var->storage == STORAGE_LOCAL && !CONTAINS(declared, var))
            return false;
    return true;
}

static bool can_be_a_dimension(const Candidate *c, const Loop *loop) {
    if (loop->depth == 1)
        return is_tail_tested(loop->stmt) || has_plain_test(c, loop->stmt);
    return loop->is_counted && !loop->breaks && !loop->count->loop && has_plain_test(c, loop->stmt) &&
           has_independent_variables(c, loop);
}

/* A thread runs all passes of such a loop, but only its own part of the loops inside. */
static bool can_stay_around(const Candidate *c, const Loop *loop, const Loop *inner) {
    VarList carried = carried_variables(loop->stmt), changed = changed_variables(block_of(inner->stmt));
    Block body = loop->stmt->body;
    int at = INDEX_OF(body, inner->stmt);
    VarList read_after = mentioned_variables((Block){body.items + at + 1, body.count - at - 1, 0});
    FOR_EACH (var, changed)
        if (CONTAINS(carried, var) || CONTAINS(read_after, var))
            return false;
    return !c->folds.count && loop->is_counted && !prints(body);
}

static bool try_adding(Candidate *c, Loop *loop, bool may_update) {
    Candidate trial = *c;
    trial.parallel = (LoopList){0};
    FOR_EACH (each, c->parallel)
        PUSH(trial.parallel, each);
    PUSH(trial.parallel, loop);
    if (!c->parallel.count)
        trial.footprint = find_boxes(c->run, loop);
    bool works = find_tests(&trial, may_update);
    if (!works)
        record_refusal(c->planner, loop->stmt->span, trial.obstacle);
    if (works)
        *c = trial;
    else if (loop->depth == 1)
        c->obstacle = trial.obstacle;
    return works;
}

static bool is_short(const Loop *loop) {
    return is_number(loop->count, NULL) && constant_term(loop->count) < FEW_ITERATIONS;
}

static void add_inner_loops(Candidate *c, const Loop *loop) {
    for (Loop *inner = NULL; c->parallel.count < MOST_DIMENSIONS && (inner = sole_inner_loop(c, loop)); loop = inner) {
        if (!CONTAINS(c->parallel, loop) && !can_stay_around(c, loop, inner))
            return;
        /* A short loop of known length is better unrolled than given an index of its own. */
        bool is_worthwhile = inner->stmt->is_asserted || !is_short(inner) || inner->children.count ||
                             (c->parallel.count && !c->folds.count && !c->updates.count);
        if (can_be_a_dimension(c, inner) && is_worthwhile && (c->parallel.count || !is_short(inner)))
            try_adding(c, inner, false);
    }
}

/* Atomics pay where the loop moves through memory; a time loop updates the same elements in every pass. */
static bool sweeps_memory(const Candidate *c, const Loop *loop) {
    FOR_EACH (access, c->run->accesses) {
        AtomList atoms = atoms_of(access->offset, true);
        if (!access->is_on_host && CONTAINS(atoms, sole_atom(loop->counter)) && (access->is_write || access->is_used))
            return true;
        if (access->is_write && access->base && is_data_dependent(access) && !loop->children.count)
            return true;
    }
    return false;
}

static bool is_scatter(const Access *write, const Loop *loop) {
    AtomList atoms = atoms_of(write->offset, true);
    return is_data_dependent(write) || (as_update(write->stmt) && CONTAINS(atoms, sole_atom(loop->counter)));
}

bool choose_parallel_loops(Candidate *c) {
    Loop *outermost = c->run->root->children.items[0];
    c->parallel = (LoopList){0};
    c->updates = (AccessList){0};
    if (!can_be_a_dimension(c, outermost))
        return obstruct(&c->obstacle, c->loop->span, "its condition has side effects; move them into the body");
    if (!try_adding(c, outermost, outermost->stmt->is_asserted)) {
        Obstacle first = c->obstacle;
        bool scatters = first.write && first.write->base && is_scatter(first.write, outermost);
        if (!scatters)
            add_inner_loops(c, outermost);
        if (c->parallel.count)
            return true;
        if (!sweeps_memory(c, outermost) || !try_adding(c, outermost, true)) {
            if (scatters)
                add_inner_loops(c, outermost);
            c->obstacle = first;
            return c->parallel.count > 0;
        }
    }
    add_inner_loops(c, outermost);
    return true;
}
